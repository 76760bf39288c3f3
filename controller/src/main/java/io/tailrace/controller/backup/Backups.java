package io.tailrace.controller.backup;

import com.google.protobuf.ByteString;
import io.tailrace.cluster.ForgedException;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.Layout;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.controller.ControllerFolder;
import io.tailrace.controller.identity.Ensemble;
import io.tailrace.controller.identity.Keyring;
import io.tailrace.controller.store.Inspection;
import io.tailrace.proto.identity.Backup;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Copies a cluster's keys and its signed znodes into one file, and back. */
public final class Backups {
  private static final int MOST_READINGS = 20;

  private Backups() {}

  /** Works whether or not the controller runs. */
  public static Backup take(Path dir) throws IOException {
    Keyring keyring =
        new Keyring(
            ControllerFolder.secretsIn(dir)
                .orElseThrow(
                    () -> new IOException(dir + " is not a controller's folder; see --dir")));
    try (Visit visit = Visit.toFolder(dir, keyring)) {
      // ZooKeeper has no snapshot read. Two readings that agree are one.
      Map<String, ByteString> znodes = znodes(visit.client());
      for (int reading = 1; reading < MOST_READINGS; reading++) {
        Map<String, ByteString> before = znodes;
        znodes = znodes(visit.client());
        if (znodes.equals(before)) {
          return Backup.newBuilder()
              .setFormatVersion(Formats.VERSION)
              .setSecrets(keyring.secrets())
              .putAllZnodes(znodes)
              .setCreatedMillis(System.currentTimeMillis())
              .build();
        }
      }
      throw new IOException("the cluster keeps changing; try again when its rollouts have ended");
    }
  }

  /** Gives a folder the cluster's keys and its ensemble, for one more controller. */
  public static void join(Backup backup, Path dir, boolean force, Consumer<String> say)
      throws IOException {
    if (!backup.getSecrets().hasControllers()) {
      throw new IOException(
          "that cluster's ZooKeeper is embedded in its one controller; for several, move it to an"
              + " ensemble with 'tailrace-controller restore --zk'");
    }
    try (ControllerFolder folder = ControllerFolder.open(dir)) {
      if (hasOtherKeys(dir, backup)) {
        requireForce(dir, force);
        setAside(folder, say);
      }
      folder.store(backup.getSecrets());
    }
  }

  /** What the folder holds is set aside last, so that it outlasts a restore that fails. */
  public static void restore(
      Backup backup, Path dir, Ensemble ensemble, boolean force, Consumer<String> say)
      throws IOException {
    Keyring keyring = new Keyring(ensemble.applyTo(backup.getSecrets()));
    try (ControllerFolder folder = ControllerFolder.open(dir);
        Staging staging = new Staging(dir)) {
      boolean inTheWay = Files.exists(folder.zooKeeperDir()) || hasOtherKeys(dir, backup);
      if (inTheWay) {
        requireForce(dir, force);
      }
      try (Visit visit = Visit.whileStopped(staging.dir(), keyring)) {
        ZooKeeperClient zooKeeper = visit.client();
        checkGenuine(backup, zooKeeper);
        clear(zooKeeper, force);
        write(backup, zooKeeper);
      }
      if (inTheWay) {
        setAside(folder, say);
      }
      if (!keyring.hasEnsemble()) {
        Files.move(staging.dir(), folder.zooKeeperDir());
      }
      folder.store(keyring.secrets());
    }
  }

  /** Without tokens, since one that was used up or revoked after the backup would work again. */
  private static Map<String, ByteString> znodes(ZooKeeperClient zooKeeper) throws IOException {
    Layout layout = zooKeeper.layout();
    List<String> leftOut = List.of(layout.leader(), layout.controllers(), layout.tokens());
    Map<String, ByteString> znodes = new TreeMap<>();
    for (String path : Inspection.paths(zooKeeper)) {
      Optional<byte[]> data =
          leftOut.stream().anyMatch(path::startsWith)
              ? Optional.empty()
              : zooKeeper.unverified(path);
      if (data.isPresent()) {
        zooKeeper.verify(path, data.get());
        znodes.put(layout.relative(path), ByteString.copyFrom(data.get()));
      }
    }
    if (!znodes.containsKey(layout.relative(layout.cluster()))) {
      throw new IOException("ZooKeeper holds no cluster at " + layout.root());
    }
    return znodes;
  }

  private static boolean hasOtherKeys(Path dir, Backup backup) throws IOException {
    return ControllerFolder.secretsIn(dir)
        .filter(had -> !had.getAuthority().equals(backup.getSecrets().getAuthority()))
        .isPresent();
  }

  private static void requireForce(Path dir, boolean force) throws IOException {
    if (!force) {
      throw new IOException(dir + " already holds a cluster; --force sets that one aside");
    }
  }

  private static void setAside(ControllerFolder folder, Consumer<String> say) throws IOException {
    say.accept("What the folder held is now in " + folder.setAside());
  }

  private static void checkGenuine(Backup backup, ZooKeeperClient zooKeeper) throws IOException {
    Layout layout = zooKeeper.layout();
    try {
      for (Map.Entry<String, ByteString> znode : backup.getZnodesMap().entrySet()) {
        zooKeeper.verify(layout.root() + znode.getKey(), znode.getValue().toByteArray());
      }
    } catch (ForgedException e) {
      throw new IOException("the backup is damaged; ZooKeeper was not changed", e);
    }
  }

  private static void clear(ZooKeeperClient zooKeeper, boolean force) throws IOException {
    Layout layout = zooKeeper.layout();
    if (!zooKeeper.children(layout.election()).isEmpty()) {
      throw new IOException(
          "a controller is running on that ensemble; stop it, or see 'tailrace-controller join --help'");
    } else if (!zooKeeper.children(layout.root()).isEmpty()) {
      if (!force) {
        throw new IOException(
            "ZooKeeper already holds a cluster at %s; --force deletes it, and 'tailrace-controller join' adds a controller to it"
                .formatted(layout.root()));
      }
      zooKeeper.send(curator -> curator.delete().deletingChildrenIfNeeded().forPath(layout.root()));
    }
  }

  private static void write(Backup backup, ZooKeeperClient zooKeeper) throws IOException {
    // In the order of their paths, parents come first.
    for (Map.Entry<String, ByteString> znode : new TreeMap<>(backup.getZnodesMap()).entrySet()) {
      String path = zooKeeper.layout().root() + znode.getKey();
      byte[] data = znode.getValue().toByteArray();
      zooKeeper.send(curator -> curator.create().creatingParentsIfNeeded().forPath(path, data));
    }
  }
}
