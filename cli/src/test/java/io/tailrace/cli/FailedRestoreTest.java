package io.tailrace.cli;

import static io.tailrace.cli.TestingCluster.PATIENT;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import io.tailrace.controller.Controller;
import io.tailrace.controller.ControllerMain;
import io.tailrace.controller.backup.Backups;
import io.tailrace.proto.identity.Backup;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A restore that fails leaves the folder's cluster as it was, even with {@code --force}. */
class FailedRestoreTest extends ClusterTestBase {
  private Backup backup;
  private List<Path> entries;

  @BeforeEach
  void backUpAClusterWithOneMember() throws IOException {
    cluster.start(PATIENT, "node1");
    cluster.stopAgent("node1");
    cluster.stopController();
    backup = Backups.take(cluster.controllerDir());
    entries = entries();
  }

  @Test
  void whenTheEnsembleRefuses() throws Exception {
    String taken = cluster.own(new TestingFaultyZooKeeper(dir.resolve("zk"))).connectString();
    cluster.own(
        Controller.start(new Controller.Options(dir.resolve("other"), 0, taken, 0, PATIENT)));

    assertThat(restore(backup, "--zk", taken).exits(1).err()).contains("refuses this login");

    assertThatTheClusterIsAsItWas();
  }

  @Test
  void whenTheBackupIsForged() throws IOException {
    Backup forged =
        backup.toBuilder().putZnodes("/topologies/new", ByteString.copyFromUtf8("x")).build();

    assertThat(restore(forged).exits(1).err()).contains("the backup is damaged");

    assertThatTheClusterIsAsItWas();
  }

  private void assertThatTheClusterIsAsItWas() throws IOException {
    assertThat(entries()).isEqualTo(entries);
    cluster.startController();
    assertThat(cluster.keyring().secrets()).isEqualTo(backup.getSecrets());
    assertThat(cluster.ctl("get", "agents").exits(0).out()).contains("node1");
  }

  private CtlRun restore(Backup content, String... options) throws IOException {
    Path file = dir.resolve("backup");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      content.writeTo(out);
    }
    List<String> words = new ArrayList<>(List.of("restore", file.toString(), "--force"));
    words.addAll(List.of("--dir", cluster.controllerDir().toString()));
    words.addAll(List.of(options));
    return CtlRun.start(ControllerMain.command(), words.toArray(String[]::new));
  }

  private List<Path> entries() throws IOException {
    try (Stream<Path> all = Files.list(cluster.controllerDir())) {
      return all.sorted().toList();
    }
  }
}
