package io.tailrace.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.HostAndPort;
import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.Hosts;
import io.tailrace.cluster.StateFiles;
import io.tailrace.proto.cluster.ClusterInfo;
import io.tailrace.proto.cluster.ControllerIdentity;
import io.tailrace.proto.cluster.Leader;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ControllerTest {
  @TempDir Path dir;

  @Test
  void aTakenPortIsNamedWithItsOption() throws IOException {
    try (ServerSocket taken = listen(0)) {
      int port = taken.getLocalPort();

      assertThatThrownBy(() -> start(port, null, 0))
          .hasMessageContainingAll("127.0.0.1:" + port, "choose another --port");
      assertThatThrownBy(() -> start(0, null, port))
          .hasMessageContainingAll("127.0.0.1:" + port, "choose another --zk-port");
    }
  }

  @Test
  void portZeroKeepsThePortsThatAreStillFree() throws IOException {
    start(0, null, 0).close();
    ContextFile first = context();

    ServerSocket taken = listen(HostAndPort.fromString(first.controller()).getPort());
    try (taken) {
      start(0, null, 0).close();
    }

    assertThat(context().zookeeper()).isEqualTo(first.zookeeper());
    assertThat(context().controller()).isNotEqualTo(first.controller());
  }

  @Test
  void aFolderServesOneController() throws IOException {
    Controller first = start(0, null, 0);
    try (first) {
      assertThatThrownBy(() -> start(0, null, 0))
          .hasMessageContaining("in use by another controller");
    }
  }

  @Test
  void itsOwnEntryFromBeforeACrashDoesNotKeepItFromLeading() throws IOException {
    try (TestingZooKeeper zooKeeper = new TestingZooKeeper(dir.resolve("ensemble"))) {
      start(0, zooKeeper.connectString(), 0).close();
      String id =
          StateFiles.read(dir.resolve("identity"), ControllerIdentity.parser())
              .orElseThrow()
              .getControllerId();
      zooKeeper.create(
          "/tailrace/election/old-latch-0000000000", id.getBytes(StandardCharsets.UTF_8));

      start(0, zooKeeper.connectString(), 0).close();

      assertThat(zooKeeper.client().read("/tailrace/leader", Leader.parser()))
          .map(Leader::getEpoch)
          .contains(1);
    }
  }

  @Test
  void aClusterOfANewerVersionIsLeftUntouched() throws IOException {
    try (TestingZooKeeper zooKeeper = new TestingZooKeeper(dir.resolve("ensemble"))) {
      zooKeeper.create(
          "/tailrace/cluster",
          ClusterInfo.newBuilder().setFormatVersion(Formats.VERSION + 1).build().toByteArray());

      assertThatThrownBy(() -> start(0, zooKeeper.connectString(), 0))
          .hasMessageContainingAll("has format 2", "upgrade");

      assertThat(zooKeeper.children("/tailrace")).containsExactly("cluster");
    }
  }

  @Test
  void aMistypedEnsembleIsNamed() {
    for (String ensemble : List.of("", "127.0.0.1:port", "127.0.0.1:1/trailing/")) {
      assertThatThrownBy(() -> start(0, ensemble, 0))
          .hasMessageContaining("is not a ZooKeeper address");
    }
  }

  private Controller start(int port, String zooKeeper, int zooKeeperPort) throws IOException {
    return Controller.start(
        new Controller.Options(dir, port, zooKeeper, zooKeeperPort, Patience.DEFAULT));
  }

  private ContextFile context() throws IOException {
    return ContextFile.read(dir.resolve(ContextFile.NAME));
  }

  private static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 1, Hosts.loopback());
  }
}
