package io.tailrace.agent.adoption;

import io.tailrace.agent.host.Disk;
import io.tailrace.agent.host.LocalDisk;
import io.tailrace.agent.standalone.StoppedAgent;
import io.tailrace.agent.storage.StateFolder;
import io.tailrace.cluster.FolderLock;
import io.tailrace.cluster.Ownership;
import io.tailrace.console.CommandException;
import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.model.Topology;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * Moves a stopped agent's state into a managed agent's folder. The state is first copied; then one
 * note in the old folder makes the copy the only one that counts. So a kill at any point leaves it
 * with exactly one of them, and running again finishes the work.
 */
public final class Adoption {
  /** Joins the cluster. */
  @FunctionalInterface
  public interface Joining {
    void run() throws IOException;
  }

  private final Disk disk = new LocalDisk();
  private final StoppedAgent old;
  private final Path stateDir;
  private final Path copy;

  private Adoption(StoppedAgent old, Path stateDir) {
    this.old = old;
    this.stateDir = stateDir;
    copy = stateDir.resolve(Estate.UNFINISHED_PREFIX + old.id());
  }

  /**
   * Changes nothing unless {@code joining} succeeds.
   *
   * @param agent needed if the file has several
   * @param standaloneRoot where standalone agents keep their folders
   * @return what was done, for the user
   */
  public static String run(
      Path file, Optional<String> agent, Path standaloneRoot, Path stateDir, Joining joining)
      throws IOException {
    String name = agent.orElseGet(() -> onlyAgentOf(file));
    Optional<Long> running = RunningAgents.find(file, name);
    if (running.isPresent()) {
      throw new CommandException(
          "agent %s of %s still runs, as process %d; stop it first"
              .formatted(name, file, running.get()));
    }
    try (StoppedAgent old = StoppedAgent.claim(file, name, standaloneRoot)) {
      return new Adoption(old, Ownership.createFolder(stateDir).toRealPath()).run(joining);
    }
  }

  private String run(Joining joining) throws IOException {
    Optional<String> heir = old.heir();
    if (heir.isPresent()) {
      if (!heir.get().equals(stateDir.toString())) {
        throw new CommandException(old + " was adopted already, into " + heir.get());
      }
      joining.run();
      finish();
      return "Already adopted " + old + ".";
    }
    old.requireNoFlumeBacklog();
    FolderLock lock =
        FolderLock.tryTake(stateDir)
            .orElseThrow(
                () ->
                    new CommandException(
                        "the managed agent of " + stateDir + " runs; stop it while it adopts"));
    try (lock) {
      Ownership.handOver(FolderLock.fileIn(stateDir));
      String taken = prepare(joining);
      old.bequeath(stateDir);
      finish();
      return taken;
    }
  }

  private String prepare(Joining joining) throws IOException {
    disk.delete(copy);
    try {
      String taken = fillCopy();
      Ownership.handOver(copy);
      disk.syncFolder(stateDir);
      joining.run();
      return taken;
    } catch (IOException | RuntimeException e) {
      disk.delete(copy);
      throw e;
    }
  }

  private String fillCopy() throws IOException {
    Optional<Path> state = old.state();
    if (state.isPresent()) {
      Estate.read(new StateFolder(disk, state.get()));
      copyDurably(state.get(), copy);
      return "Adopted the journals, checkpoints and open files of " + old + ".";
    }
    String advice =
        "no state of it in %s. If it ran as another user or with $TAILRACE_STATE_DIR, give --adopt-home or --adopt-state"
            .formatted(old.root());
    Positions.require(old.plan(), advice);
    return Positions.store(old.plan(), new StateFolder(disk, copy)) > 0
        ? "Adopted Flume's positions for " + old + "."
        : "Adopted nothing: %s has no positions, and there is %s.".formatted(old, advice);
  }

  private void finish() throws IOException {
    if (Files.exists(copy)) {
      disk.rename(
          copy, stateDir.resolve(Estate.PREFIX + old.id() + "-" + System.currentTimeMillis()));
      disk.syncFolder(stateDir);
    }
    disk.delete(old.data());
  }

  /** A copy, since the folders may be on two disks and belong to two users. */
  private void copyDurably(Path from, Path to) throws IOException {
    if (Files.isDirectory(from, LinkOption.NOFOLLOW_LINKS)) {
      disk.createFolder(to);
      for (String name : disk.list(from)) {
        copyDurably(from.resolve(name), to.resolve(name));
      }
      disk.syncFolder(to);
      return;
    }
    try (InputStream in = Files.newInputStream(from, LinkOption.NOFOLLOW_LINKS);
        FileChannel out =
            FileChannel.open(to, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      in.transferTo(Channels.newOutputStream(out));
      out.force(true);
    }
  }

  private static String onlyAgentOf(Path file) {
    Reading reading = TopologyFiles.read(file);
    Topology topology =
        reading
            .topology()
            .orElseThrow(
                () ->
                    new CommandException(
                        reading.problems().stream()
                            .map(Object::toString)
                            .collect(Collectors.joining("\n"))));
    if (topology.format() == Topology.Format.YAML) {
      throw new CommandException(
          "--adopt takes the Flume file that the old agent ran, and not a topology");
    }
    List<String> names = topology.nodes().stream().map(node -> node.name()).toList();
    if (names.size() > 1) {
      throw new CommandException(
          "%s has the agents %s; choose one with --adopt-agent"
              .formatted(file, String.join(", ", names)));
    }
    return names.get(0);
  }
}
