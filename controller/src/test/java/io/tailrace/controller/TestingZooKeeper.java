package io.tailrace.controller;

import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import io.tailrace.cluster.EmbeddedZooKeeper;
import io.tailrace.cluster.ZooKeeperClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real server, and a client that is connected to it. */
public final class TestingZooKeeper implements AutoCloseable {
  static {
    ((LoggerContext) LoggerFactory.getILoggerFactory())
        .getLogger(Logger.ROOT_LOGGER_NAME)
        .setLevel(Level.WARN);
  }

  private final EmbeddedZooKeeper server;
  private final ZooKeeperClient client;

  public TestingZooKeeper(Path dir) throws IOException {
    server = EmbeddedZooKeeper.start(dir, 0);
    client = new ZooKeeperClient(server.connectString(), Duration.ofSeconds(20));
    client.start();
    await().atMost(Duration.ofMinutes(1)).until(client::isConnected);
  }

  public String connectString() {
    return server.connectString();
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
    server.close();
  }
}
