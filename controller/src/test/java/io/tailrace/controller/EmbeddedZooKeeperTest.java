package io.tailrace.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.common.base.Splitter;
import com.google.common.collect.Sets;
import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.EmbeddedZooKeeper;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.Turnstile;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.cluster.identity.Role;
import io.tailrace.controller.identity.Keyring;
import io.tailrace.proto.cluster.ControllerIdentity;
import io.tailrace.proto.cluster.Leader;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Where ZooKeeper's and Curator's own defaults would not do. */
class EmbeddedZooKeeperTest {
  private static final Duration LONG = Duration.ofSeconds(90);
  private static final String LISTENING = "0A";

  @TempDir Path dir;

  @Test
  @EnabledOnOs(OS.LINUX)
  void aControllerOpensItsTwoPortsAndOneForItselfButNoAdminPort() throws IOException {
    Set<Integer> before = listeningPorts();

    Controller controller = startController();
    try (controller) {
      ControllerIdentity ports = ControllerFolder.identityIn(dir);
      assertThat(Sets.difference(listeningPorts(), before))
          .contains(ports.getPort(), ports.getZookeeperPort())
          .hasSize(3);
    }
  }

  @Test
  void theControllerGetsInAtItsOwnPortWhileTheFleetWaitsAndNoAgentDoes() throws IOException {
    Keyring keyring = new Keyring(Keyring.generate());
    Credentials self = keyring.enrolController();
    Turnstile locked = new Turnstile();
    locked.lock();
    ConnectionLimiter limiter =
        new ConnectionLimiter("ZooKeeper", ConnectionLimiter.Limits.DEFAULT, locked);
    SSLContext agent = keyring.authority().enrol(Role.AGENT, "web").sslContextForControllers();
    try (EmbeddedZooKeeper server =
            EmbeddedZooKeeper.start(dir, Endpoint.LOOPBACK.at(0), self, anyone -> false, limiter);
        ZooKeeperClient client = keyring.client("127.0.0.1:" + server.ownPort(), self, LONG);
        Socket intruder = agent.getSocketFactory().createSocket("127.0.0.1", server.ownPort())) {
      client.start();
      client.awaitConnected(LONG);

      assertThatIOException().isThrownBy(() -> intruder.getInputStream().read());
    }
  }

  @Test
  void oldSnapshotsAndLogsArePurgedAndNothingIsLost() throws IOException {
    List<String> names = List.of("a", "b", "c", "d", "e");
    for (String name : names) {
      // Each start takes a snapshot, and begins a log.
      try (TestingZooKeeper zooKeeper = new TestingZooKeeper(dir)) {
        zooKeeper.create("/kept/" + name, new byte[0]);
      }
    }

    try (TestingZooKeeper zooKeeper = new TestingZooKeeper(dir)) {
      await()
          .atMost(LONG)
          .untilAsserted(
              () -> {
                assertThat(dataFiles("snapshot.")).hasSize(3);
                assertThat(dataFiles("log.")).hasSizeLessThan(names.size());
              });
      assertThat(zooKeeper.children("/kept")).hasSameElementsAs(names);
    }
  }

  @Test
  void aZnodeMadeWithoutDataHoldsNoAddress() throws IOException {
    startController().close();

    try (TestingZooKeeper zooKeeper = new TestingZooKeeper(dir)) {
      for (String path : List.of("/tailrace", "/tailrace/election")) {
        assertThat(zooKeeper.client().unverified(path).orElseThrow()).as(path).isEmpty();
      }
    }
  }

  @Test
  void aFolderThatHoldsMoreThanOneReplyCanIsReadWhole() throws IOException {
    try (TestingZooKeeper zooKeeper = new TestingZooKeeper(dir)) {
      Map<String, Leader> stored = new HashMap<>();
      for (int at = 0; at < 210; at++) {
        String path = "/tailrace/many/" + at;
        Leader large =
            Leader.newBuilder()
                .setFormatVersion(Formats.VERSION)
                .setHost("x".repeat(6000))
                .setPort(at)
                .build();
        zooKeeper.create(path, zooKeeper.client().sign(path, large.toByteString()));
        stored.put(Integer.toString(at), large);
      }

      assertThat(zooKeeper.client().readChildren("/tailrace/many", Leader.parser()))
          .isEqualTo(stored);
    }
  }

  @Test
  void damagedDataIsNamedAndEndsNoProcess() throws IOException {
    startController().close();
    for (Path file : dataFiles("")) {
      Files.writeString(file, "not what ZooKeeper wrote here");
    }

    assertThatThrownBy(this::startController)
        .hasMessageContaining("cannot start ZooKeeper in " + dir);
  }

  @Test
  void aServerThatCannotWriteItsLogSaysThatItHasStopped() throws IOException {
    Keyring keyring = new Keyring(Keyring.generate());
    Credentials self = keyring.enrolController();
    ConnectionLimiter limiter =
        new ConnectionLimiter("ZooKeeper", ConnectionLimiter.Limits.DEFAULT);
    Path data = dir.resolve("zookeeper");
    try (EmbeddedZooKeeper server =
            EmbeddedZooKeeper.start(data, Endpoint.LOOPBACK.at(0), self, anyone -> false, limiter);
        ZooKeeperClient client = keyring.client("127.0.0.1:" + server.port(), self, LONG)) {
      // A folder in the place of the first log, which even root cannot write to.
      Files.createDirectory(data.resolve("version-2/log.1"));
      CompletableFuture<IOException> failure = new CompletableFuture<>();
      server.onFailure(failure::complete);

      client.start();

      assertThat(failure.orTimeout(LONG.toSeconds(), TimeUnit.SECONDS).join())
          .hasMessageContainingAll("ZooKeeper has stopped", data.toString());
    }
  }

  private Controller startController() throws IOException {
    return Controller.start(new Controller.Options(dir, 0, null, 0, Patience.DEFAULT));
  }

  private List<Path> dataFiles(String prefix) throws IOException {
    try (Stream<Path> files = Files.list(dir.resolve("zookeeper/version-2"))) {
      return files.filter(file -> file.getFileName().toString().startsWith(prefix)).toList();
    }
  }

  /** Of this process, by the kernel's tables. */
  private static Set<Integer> listeningPorts() throws IOException {
    Set<String> open = new HashSet<>();
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException e) {
          // Closed since it was listed.
        }
      }
    }
    Set<Integer> ports = new HashSet<>();
    for (Path table : List.of(Path.of("/proc/self/net/tcp"), Path.of("/proc/self/net/tcp6"))) {
      for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
        List<String> columns = Splitter.on(' ').omitEmptyStrings().splitToList(line);
        if (columns.get(3).equals(LISTENING) && open.contains("socket:[" + columns.get(9) + "]")) {
          ports.add(Integer.parseInt(columns.get(1).replaceFirst(".*:", ""), 16));
        }
      }
    }
    return ports;
  }
}
