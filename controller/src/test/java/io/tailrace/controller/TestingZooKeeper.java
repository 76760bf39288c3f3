package io.tailrace.controller;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.EmbeddedZooKeeper;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.controller.identity.Keyring;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.slf4j.LoggerFactory;

/** A real server, and a controller's client that is connected to it. */
public final class TestingZooKeeper implements AutoCloseable {
  static {
    ((LoggerContext) LoggerFactory.getILoggerFactory())
        .getLogger(Logger.ROOT_LOGGER_NAME)
        .setLevel(Level.WARN);
  }

  private final EmbeddedZooKeeper server;
  private final ZooKeeperClient client;

  /** Serves the data of a controller's folder, with its keys. Both are made if need be. */
  public TestingZooKeeper(Path dir) throws IOException {
    Keyring keyring = new Keyring(ControllerFolder.secretsIn(dir).orElseGet(Keyring::generate));
    Path data;
    try (ControllerFolder folder = ControllerFolder.open(dir)) {
      folder.store(keyring.secrets());
      data = folder.zooKeeperDir();
    }
    Credentials self = keyring.enrolController();
    ConnectionLimiter limiter =
        new ConnectionLimiter("ZooKeeper", ConnectionLimiter.Limits.DEFAULT);
    server = EmbeddedZooKeeper.start(data, Endpoint.LOOPBACK.at(0), self, anyone -> false, limiter);
    client = keyring.client("127.0.0.1:" + server.port(), self, Duration.ofSeconds(20));
    client.start();
    client.awaitConnected(Duration.ofMinutes(1));
  }

  public ZooKeeperClient client() {
    return client;
  }

  public void create(String path, byte[] data) throws IOException {
    client.send(curator -> curator.create().creatingParentsIfNeeded().forPath(path, data));
  }

  public List<String> children(String path) throws IOException {
    return client.send(curator -> curator.getChildren().forPath(path));
  }

  @Override
  public void close() {
    client.close();
    try {
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
