package io.tailrace.agent.adoption;

import io.tailrace.cluster.Defaults;
import io.tailrace.console.CommandException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import picocli.CommandLine.Option;

/** The options of {@code tailrace-agent join} that name an agent to take over from. */
public final class AdoptOptions {
  @Option(
      names = "--adopt",
      paramLabel = "FILE",
      description = "Go on where the stopped flume-ng agent of this file, or Flume, left off.")
  private Optional<Path> file = Optional.empty();

  @Option(
      names = "--adopt-agent",
      paramLabel = "NAME",
      description = "Which agent, if the file has several.")
  private Optional<String> agent = Optional.empty();

  @Option(
      names = "--adopt-home",
      paramLabel = "DIR",
      description = "The home folder of the user who ran it, if that was another.")
  private Optional<Path> home = Optional.empty();

  @Option(
      names = "--adopt-state",
      paramLabel = "DIR",
      description = "Its $TAILRACE_STATE_DIR, if that was another.")
  private Optional<Path> state = Optional.empty();

  /** Joins, and returns what else was done, for the user. */
  public Optional<String> around(Path stateDir, Adoption.Joining joining) throws IOException {
    if (file.isEmpty()) {
      if (agent.isPresent() || home.isPresent() || state.isPresent()) {
        throw new CommandException("name the file to adopt, with --adopt FILE");
      }
      joining.run();
      return Optional.empty();
    }
    Path root =
        state
            .or(() -> home.map(Defaults::stateRootOf))
            .map(Defaults::standaloneDirIn)
            .orElse(Defaults.standaloneDir());
    // Flume's position file and file channels are there by default.
    home.ifPresent(folder -> System.setProperty("user.home", folder.toAbsolutePath().toString()));
    return Optional.of(Adoption.run(file.get(), agent, root, stateDir, joining));
  }
}
