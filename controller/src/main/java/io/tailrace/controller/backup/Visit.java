package io.tailrace.controller.backup;

import com.google.common.io.Closer;
import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.Defaults;
import io.tailrace.cluster.EmbeddedZooKeeper;
import io.tailrace.cluster.Hosts;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.controller.ControllerFolder;
import io.tailrace.controller.identity.Keyring;
import io.tailrace.proto.cluster.ControllerIdentity;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A connection to a cluster's ZooKeeper, for a command. An embedded one is started if need be. */
final class Visit implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(20);

  private final Closer parts;
  private final ZooKeeperClient client;

  private Visit(Closer parts, ZooKeeperClient client) {
    this.parts = parts;
    this.client = client;
  }

  static Visit toFolder(Path dir, Keyring keyring) throws IOException {
    Closer parts = Closer.create();
    Optional<ControllerFolder> idle =
        keyring.hasEnsemble() ? Optional.empty() : ControllerFolder.tryOpen(dir);
    if (idle.isPresent()) {
      parts.register(idle.get()::close);
      return open(parts, keyring, idle.get().zooKeeperDir(), "");
    }
    ControllerIdentity running = ControllerFolder.identityIn(dir);
    return open(
        parts, keyring, null, Hosts.join(running.getLocalHost(), running.getZookeeperPort()));
  }

  /** To the ensemble or, if there is none, to a server on this data. */
  static Visit whileStopped(Path data, Keyring keyring) throws IOException {
    return open(Closer.create(), keyring, keyring.hasEnsemble() ? null : data, "");
  }

  ZooKeeperClient client() {
    return client;
  }

  @Override
  public void close() throws IOException {
    parts.close();
  }

  private static Visit open(Closer parts, Keyring keyring, @Nullable Path data, String running)
      throws IOException {
    try {
      Credentials self = keyring.enrolController();
      String embedded = running;
      if (data != null) {
        InetSocketAddress address = new InetSocketAddress(Hosts.loopback(), 0);
        ConnectionLimiter limiter =
            new ConnectionLimiter("ZooKeeper", ConnectionLimiter.Limits.DEFAULT);
        EmbeddedZooKeeper server =
            EmbeddedZooKeeper.start(data, address, self, anyone -> false, limiter);
        parts.register(server::close);
        embedded = Hosts.join(Defaults.LOOPBACK, server.port());
      }
      ZooKeeperClient client = keyring.client(embedded, self, PATIENCE);
      parts.register(client::close);
      client.start();
      client.awaitConnected(PATIENCE);
      return new Visit(parts, client);
    } catch (IOException | RuntimeException e) {
      parts.close();
      throw e;
    }
  }
}
