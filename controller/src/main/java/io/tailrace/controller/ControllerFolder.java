package io.tailrace.controller;

import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.FolderLock;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.StateFiles;
import io.tailrace.proto.cluster.ControllerIdentity;
import java.io.IOException;
import java.nio.file.Path;
import java.util.UUID;

/** The controller's folder, locked while in use. It remembers who the controller is. */
final class ControllerFolder implements AutoCloseable {
  private final Path dir;
  private final FolderLock lock;
  private ControllerIdentity identity;

  private ControllerFolder(Path dir, FolderLock lock, ControllerIdentity identity) {
    this.dir = dir;
    this.lock = lock;
    this.identity = identity;
  }

  static ControllerFolder open(Path dir) throws IOException {
    FolderLock lock =
        FolderLock.tryTake(dir)
            .orElseThrow(() -> new IOException(dir + " is in use by another controller"));
    try {
      ControllerIdentity identity =
          StateFiles.read(dir.resolve("identity"), ControllerIdentity.parser())
              .orElseGet(
                  () ->
                      ControllerIdentity.newBuilder()
                          .setFormatVersion(Formats.VERSION)
                          .setControllerId(UUID.randomUUID().toString())
                          .build());
      return new ControllerFolder(dir, lock, identity);
    } catch (IOException e) {
      lock.close();
      throw e;
    }
  }

  ControllerIdentity identity() {
    return identity;
  }

  Path zooKeeperDir() {
    return dir.resolve("zookeeper");
  }

  Path contextFile() {
    return dir.resolve(ContextFile.NAME);
  }

  void rememberPorts(int port, int zooKeeperPort) throws IOException {
    identity = identity.toBuilder().setPort(port).setZookeeperPort(zooKeeperPort).build();
    StateFiles.replace(dir.resolve("identity"), identity.toByteArray());
  }

  @Override
  public void close() throws IOException {
    lock.close();
  }
}
