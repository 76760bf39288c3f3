package io.tailrace.cluster;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import org.apache.zookeeper.server.embedded.ExitHandler;
import org.apache.zookeeper.server.embedded.ZooKeeperServerEmbedded;

/** A single ZooKeeper server inside this process, on loopback. */
public final class EmbeddedZooKeeper implements AutoCloseable {
  private static final Duration START_TIMEOUT = Duration.ofSeconds(60);

  private final ZooKeeperServerEmbedded server;
  private final int port;

  private EmbeddedZooKeeper(ZooKeeperServerEmbedded server, int port) {
    this.server = server;
    this.port = port;
  }

  /** Port 0 takes any free one. */
  public static EmbeddedZooKeeper start(Path dir, int port) throws IOException {
    // The server leaves threads behind when it cannot bind, so find that out first.
    new ServerSocket(port, 1, Hosts.loopback()).close();
    Files.createDirectories(dir);
    try {
      ZooKeeperServerEmbedded server =
          ZooKeeperServerEmbedded.builder()
              .baseDir(dir)
              .configuration(configuration(port))
              .exitHandler(ExitHandler.LOG_ONLY)
              .build();
      server.start(START_TIMEOUT.toMillis());
      return new EmbeddedZooKeeper(
          server, HostAndPort.fromString(server.getConnectionString()).getPort());
    } catch (Exception e) {
      throw new IOException(
          "cannot start ZooKeeper in " + dir + ": " + Throwables.getRootCause(e).getMessage(), e);
    }
  }

  public int port() {
    return port;
  }

  public String connectString() {
    return Defaults.LOOPBACK + ":" + port;
  }

  @Override
  public void close() {
    server.close();
  }

  private static Properties configuration(int port) {
    Properties keys = new Properties();
    keys.setProperty("clientPortAddress", Defaults.LOOPBACK);
    keys.setProperty("clientPort", Integer.toString(port));
    keys.setProperty("clientPortListenBacklog", "1024");
    // The limit is for each address, and on loopback all agents share one.
    keys.setProperty("maxClientCnxns", "0");
    keys.setProperty("tickTime", "1000");
    keys.setProperty("autopurge.purgeInterval", "1");
    keys.setProperty("autopurge.snapRetainCount", "3");
    keys.setProperty("admin.enableServer", "false");
    return keys;
  }
}
