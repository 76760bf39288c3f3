package io.tailrace.agent.standalone;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.agent.runtime.Veil;
import io.tailrace.agent.standalone.conf.Location;
import io.tailrace.cluster.FolderLock;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.StateFiles;
import io.tailrace.console.CommandException;
import io.tailrace.console.Commands;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.standalone.Origin;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A standalone agent's state folder, locked. Hosts run many agents named a1, so the folder's name
 * comes from the file's real path as well. When that path changes, the folder is renamed to match.
 */
final class AgentFolder implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(AgentFolder.class);
  private static final String ORIGIN = "origin";
  private static final int MOST_WARNINGS = 3;

  /** The folder of an agent of the same name that may be this one's. */
  private record Relative(Path folder, Origin origin, Kinship kinship, boolean running) {
    /** As opposed to a copy, which may run beside its original. */
    boolean isSuperseded() {
      return kinship == Kinship.RELINKED || (kinship.isSameAgent() && Kinship.isGone(origin));
    }
  }

  private final Path path;
  private final Origin origin;
  private final FolderLock lock;
  private final Veil veil;

  private AgentFolder(Path path, Origin origin, FolderLock lock, Veil veil) {
    this.veil = veil;
    this.path = path;
    this.origin = origin;
    this.lock = lock;
  }

  /** Finds or makes the folder, below {@code root}, for the agent that runs this plan. */
  static AgentFolder claim(Path root, Location file, Plan plan, Veil veil) throws IOException {
    Origin origin =
        Origin.newBuilder()
            .setFormatVersion(Formats.VERSION)
            .setGivenPath(file.address())
            .setRealPath(file.realAddress())
            .setPlan((Plan) veil.hide(plan))
            .build();
    Path path = root.resolve(nameOf(origin));
    // Agents that start together choose one after the other.
    FolderLock choosing = FolderLock.take(root);
    try (choosing) {
      if (Files.notExists(path)) {
        List<Relative> relatives = relatives(root, origin);
        for (Relative relative : relatives) {
          if (relative.running() && relative.isSuperseded()) {
            throw alreadyRuns(plan, file, relative.folder());
          }
        }
        inherit(path, relatives.stream().filter(relative -> !relative.running()).toList());
      }
      // Fails on state from a newer version, before anything in it is touched.
      StateFiles.read(path.resolve(ORIGIN), Origin.parser());
      FolderLock lock = FolderLock.tryTake(path).orElseThrow(() -> alreadyRuns(plan, file, path));
      return new AgentFolder(path, origin, lock, veil);
    }
  }

  Path path() {
    return path;
  }

  /** Notes the plan that runs, by which the folder is recognized if the file moves. */
  void remember(Plan plan) throws IOException {
    StateFiles.replace(
        path.resolve(ORIGIN),
        origin.toBuilder().setPlan((Plan) veil.hide(plan)).build().toByteArray());
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }

  private static CommandException alreadyRuns(Plan plan, Location file, Path folder) {
    return new CommandException(
        "agent %s of %s already runs: %s is in use"
            .formatted(plan.getTopology(), file.name(), folder));
  }

  private static String nameOf(Origin origin) {
    String agent = origin.getPlan().getTopology();
    UUID hash = UUID.nameUUIDFromBytes((agent + "\n" + origin.getRealPath()).getBytes(UTF_8));
    return agent.replaceAll("[^\\w-]", "_") + "-" + hash.toString().substring(24);
  }

  /**
   * Takes the closest relative's folder if it is beyond doubt, and otherwise names the relatives.
   */
  private static void inherit(Path path, List<Relative> relatives) throws IOException {
    if (relatives.isEmpty()) {
      return;
    }
    Relative closest = relatives.get(0);
    if (closest.kinship().isSameAgent()
        && (relatives.size() == 1 || relatives.get(1).kinship() != closest.kinship())) {
      Files.move(closest.folder(), path);
      LOG.info("Going on from the state that {} left", closest.origin().getRealPath());
      return;
    }
    for (Relative relative : relatives.subList(0, Math.min(relatives.size(), MOST_WARNINGS))) {
      LOG.warn(
          "Starting afresh, though an agent of this name left state, and perhaps undelivered events,"
              + " when it ran {}. To go on from there, stop this agent and replace {} with {}",
          relative.origin().getRealPath(),
          path,
          relative.folder());
    }
  }

  /** Closest first. */
  private static List<Relative> relatives(Path root, Origin origin) throws IOException {
    List<Relative> relatives = new ArrayList<>();
    try (DirectoryStream<Path> folders = Files.newDirectoryStream(root, Files::isDirectory)) {
      for (Path folder : folders) {
        relative(folder, origin).ifPresent(relatives::add);
      }
    }
    relatives.sort(Comparator.comparing(Relative::kinship).thenComparing(Relative::folder));
    return relatives;
  }

  private static Optional<Relative> relative(Path folder, Origin origin) {
    try {
      Optional<Origin> other = StateFiles.read(folder.resolve(ORIGIN), Origin.parser());
      Optional<Kinship> kinship = other.flatMap(found -> Kinship.of(found, origin));
      if (kinship.isEmpty()) {
        return Optional.empty();
      }
      return Optional.of(
          new Relative(folder, other.orElseThrow(), kinship.get(), !FolderLock.isFree(folder)));
    } catch (IOException e) {
      LOG.warn("Cannot tell whose state {} is: {}", folder, Commands.describe(e));
      return Optional.empty();
    }
  }
}
