package io.tailrace.agent.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.agent.standalone.channel.FlumeBacklog;
import io.tailrace.agent.standalone.conf.LocalFile;
import io.tailrace.agent.standalone.conf.ThisHost;
import io.tailrace.agent.storage.StateNames;
import io.tailrace.cluster.FolderLock;
import io.tailrace.cluster.Ownership;
import io.tailrace.cluster.StateFiles;
import io.tailrace.console.CommandException;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.flume.ConfigFilter;
import io.tailrace.topology.flume.Surroundings;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** A standalone agent that a managed one takes over from. It cannot start while this is open. */
public final class StoppedAgent implements Closeable {
  /** Names the managed agent's folder. */
  private static final String HEIR = "adopted-by";

  private final Path file;
  private final ConfFile.Version version;
  private final AgentFolder folder;

  private StoppedAgent(Path file, ConfFile.Version version, AgentFolder folder) {
    this.file = file;
    this.version = version;
    this.folder = folder;
  }

  /** Finds its folder as its own start would, or makes one. */
  public static StoppedAgent claim(Path file, String agent, Path root) throws IOException {
    ConfFile conf = new ConfFile(List.of(new LocalFile(file)), agent, new WithoutFilters());
    ConfFile.Version version = conf.read();
    AgentFolder folder =
        AgentFolder.claim(
            Ownership.createFolder(root), conf.location(), version.plan(), conf.veil());
    return new StoppedAgent(file, version, folder);
  }

  /** Keeps an agent from shipping what its heir ships. */
  static void refuseIfAdopted(Path folder) throws IOException {
    Optional<String> heir = heirIn(folder);
    if (heir.isPresent()) {
      throw new CommandException(
          "the managed agent in %s has adopted this one, and ships its lines. To go back, follow \"The way back\" in docs/flume.md, and then delete %s"
              .formatted(heir.get(), folder.resolve(HEIR)));
    }
  }

  /** Tells it from the other agents of this host. */
  public String id() {
    return folder.path().getFileName().toString();
  }

  public Path root() {
    return Objects.requireNonNull(folder.path().getParent());
  }

  public Plan plan() {
    return version.plan();
  }

  /** All that it has stored while running. */
  public Path data() {
    return folder.path().resolve(StateNames.DATA);
  }

  /** Its manifest, journals and channels, if it ever ran on Tailrace. */
  public Optional<Path> state() {
    return Optional.of(data().resolve(StateNames.folderOf(plan().getTopology())))
        .filter(Files::exists);
  }

  public void requireNoFlumeBacklog() throws IOException {
    FlumeBacklog.requireNone(plan().getTopology(), version.keys(), folder.path());
  }

  /** The state folder of the agent that has adopted it. */
  public Optional<String> heir() throws IOException {
    return heirIn(folder.path());
  }

  /** From here on it refuses to start, also if its file is moved. */
  public void bequeath(Path stateDir) throws IOException {
    folder.remember(plan());
    StateFiles.replace(folder.path().resolve(HEIR), stateDir.toString().getBytes(UTF_8));
  }

  @Override
  public void close() throws IOException {
    try (folder) {
      Ownership.handOver(FolderLock.fileIn(root()));
      Ownership.handOver(folder.path());
    }
  }

  @Override
  public String toString() {
    return "agent " + plan().getTopology() + " of " + file;
  }

  private static Optional<String> heirIn(Path folder) throws IOException {
    Path note = folder.resolve(HEIR);
    return Files.exists(note) ? Optional.of(Files.readString(note)) : Optional.empty();
  }

  /** Whoever joins may have more rights than the file's author, so none of its commands is run. */
  private static final class WithoutFilters implements Surroundings {
    private final Surroundings host = new ThisHost();

    @Override
    public Optional<String> lookUp(String kind, String name) {
      return host.lookUp(kind, name);
    }

    @Override
    public String ask(ConfigFilter filter, String key) {
      return "filtered-" + key;
    }
  }
}
