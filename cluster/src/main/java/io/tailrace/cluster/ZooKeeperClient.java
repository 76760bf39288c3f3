package io.tailrace.cluster;

import com.google.common.util.concurrent.Uninterruptibles;
import com.google.protobuf.Parser;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.client.ConnectStringParser;
import org.apache.zookeeper.client.ZKClientConfig;

/**
 * A process's one connection to ZooKeeper. It reconnects by itself, but repeats no request: a
 * repeated write may be one that succeeded, and readers have timers of their own.
 */
public final class ZooKeeperClient implements AutoCloseable {
  public static final Duration SESSION_TIMEOUT = Duration.ofSeconds(10);

  private static final int CONNECTION_TIMEOUT_MILLIS = 2000;
  private static final Duration CLOSE_PATIENCE = Duration.ofMillis(500);

  /** Some work with Curator, whose methods throw {@code Exception}. */
  public interface Request<T> {
    T send(CuratorFramework curator) throws Exception;
  }

  private final String connectString;
  private final Layout layout;
  private final CuratorFramework curator;
  private volatile boolean everConnected;
  private final long createdNanos = System.nanoTime();

  /**
   * Does not connect until {@link #start}.
   *
   * @param connectString HOST:PORT,...[/CHROOT]
   */
  public ZooKeeperClient(String connectString, Duration sessionTimeout) throws IOException {
    this.connectString = connectString;
    // The chroot goes into our paths, since a client inside one cannot create it.
    layout = new Layout(chroot(connectString) + "/tailrace");
    ZKClientConfig config = new ZKClientConfig();
    config.setProperty(ZKClientConfig.ENABLE_CLIENT_SASL_KEY, "false");
    curator =
        CuratorFrameworkFactory.builder()
            .connectString(connectString.split("/", 2)[0])
            .sessionTimeoutMs((int) sessionTimeout.toMillis())
            .connectionTimeoutMs(CONNECTION_TIMEOUT_MILLIS)
            .retryPolicy(new RetryNTimes(0, 0))
            .ensembleTracker(false)
            .defaultData(new byte[0])
            .zkClientConfig(config)
            .build();
    onConnectionChange(() -> everConnected = true);
  }

  public void start() {
    curator.start();
  }

  public Layout layout() {
    return layout;
  }

  public CuratorFramework curator() {
    return curator;
  }

  public boolean isConnected() {
    return curator.getZookeeperClient().isConnected();
  }

  /** False while the first attempt to connect may still succeed. */
  public boolean hasHadTimeToConnect() {
    return everConnected || System.nanoTime() - createdNanos > SESSION_TIMEOUT.toNanos() / 2;
  }

  /** Runs a hint on every change of the connection, after which watches may be gone. */
  public void onConnectionChange(Runnable hint) {
    curator.getConnectionStateListenable().addListener((unused, state) -> hint.run());
  }

  /** Fails at once while there is no connection. */
  public <T> T send(Request<T> request) throws IOException {
    if (!isConnected()) {
      throw new IOException(unreachable());
    }
    try {
      return request.send(curator);
    } catch (KeeperException.ConnectionLossException | KeeperException.SessionExpiredException e) {
      throw new IOException(unreachable(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    } catch (Exception e) {
      throw new IOException("ZooKeeper at " + connectString + ": " + e.getMessage(), e);
    }
  }

  public <T> Optional<T> read(String path, Parser<T> parser) throws IOException {
    Optional<byte[]> data = send(curator -> data(curator, path));
    return data.isEmpty()
        ? Optional.empty()
        : Optional.of(Formats.parse("znode " + path, data.get(), parser));
  }

  /** Reads a znode, and tells the watcher when it next appears, changes or goes. */
  public <T> Optional<T> watch(String path, Parser<T> parser, Watcher watcher) throws IOException {
    boolean exists =
        send(curator -> curator.checkExists().usingWatcher(watcher).forPath(path) != null);
    return exists ? read(path, parser) : Optional.empty();
  }

  public String unreachable() {
    return "cannot reach ZooKeeper at " + connectString;
  }

  /** Ends the session if the server answers promptly, and otherwise leaves it to expire. */
  @Override
  public void close() {
    Thread closer = new Thread(curator::close, "zookeeper-close");
    closer.setDaemon(true);
    closer.start();
    Uninterruptibles.joinUninterruptibly(closer, CLOSE_PATIENCE);
  }

  private static Optional<byte[]> data(CuratorFramework curator, String path) throws Exception {
    try {
      return Optional.of(Objects.requireNonNullElse(curator.getData().forPath(path), new byte[0]));
    } catch (KeeperException.NoNodeException e) {
      return Optional.empty();
    }
  }

  private static String chroot(String connectString) throws IOException {
    String mistake =
        "'" + connectString + "' is not a ZooKeeper address; write HOST:PORT,...[/CHROOT]";
    try {
      ConnectStringParser parsed = new ConnectStringParser(connectString);
      if (parsed.getServerAddresses().isEmpty()) {
        throw new IOException(mistake);
      }
      return Objects.requireNonNullElse(parsed.getChrootPath(), "");
    } catch (IllegalArgumentException e) {
      throw new IOException(mistake, e);
    }
  }
}
