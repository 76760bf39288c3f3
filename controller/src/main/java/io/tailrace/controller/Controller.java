package io.tailrace.controller;

import com.google.common.base.Throwables;
import io.grpc.Server;
import io.grpc.netty.NettyServerBuilder;
import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.Defaults;
import io.tailrace.cluster.EmbeddedZooKeeper;
import io.tailrace.cluster.Hosts;
import io.tailrace.cluster.Rpc;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.console.Commands;
import io.tailrace.controller.api.AgentLinkService;
import io.tailrace.controller.api.ControlService;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.proto.cluster.ControllerIdentity;
import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running controller: its folder, its ZooKeeper, its gRPC server and its bid to lead. */
public final class Controller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Controller.class);
  private static final Duration READY_TIMEOUT = Duration.ofSeconds(20);
  private static final long STOP_PATIENCE_MILLIS = 1000;
  private static final int MOST_REQUEST_BYTES = 8 << 20;

  /**
   * How a controller is started. A port of 0 takes the one that it had, or any free one.
   *
   * @param zooKeeper an existing ensemble, or null to embed a server at {@code zooKeeperPort}
   */
  public record Options(
      Path dir, int port, @Nullable String zooKeeper, int zooKeeperPort, Patience patience) {}

  private interface Listener<T> {
    T listen(int port) throws IOException;
  }

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final CompletableFuture<IOException> failure = new CompletableFuture<>();

  private Controller() {}

  /** Returns once the controller leads or stands by, and has written its context file. */
  public static Controller start(Options options) throws IOException {
    Controller controller = new Controller();
    try {
      controller.open(options);
      return controller;
    } catch (IOException | RuntimeException e) {
      controller.close();
      throw e;
    }
  }

  /** Completes if the controller finds state that it cannot read, and so can never lead. */
  public CompletableFuture<IOException> failure() {
    return failure;
  }

  @Override
  public synchronized void close() {
    while (!parts.isEmpty()) {
      try {
        parts.pop().close();
      } catch (Exception e) {
        LOG.warn("Could not stop cleanly: {}", Commands.describe(e));
      }
    }
  }

  private void open(Options options) throws IOException {
    ControllerFolder folder = own(ControllerFolder.open(options.dir()));
    ControllerIdentity identity = folder.identity();
    String connectString = options.zooKeeper();
    int zooKeeperPort = identity.getZookeeperPort();
    if (connectString == null) {
      EmbeddedZooKeeper embedded =
          own(
              listen(
                  "--zk-port",
                  options.zooKeeperPort(),
                  zooKeeperPort,
                  port -> EmbeddedZooKeeper.start(folder.zooKeeperDir(), port)));
      connectString = embedded.connectString();
      zooKeeperPort = embedded.port();
    }
    ZooKeeperClient zooKeeper =
        own(new ZooKeeperClient(connectString, options.patience().session()));
    Leadership leadership =
        new Leadership(
            zooKeeper, identity.getControllerId(), options.patience(), failure::complete);
    Server server =
        listen("--port", options.port(), identity.getPort(), port -> serve(port, leadership));
    parts.push(() -> stop(leadership, server));
    folder.rememberPorts(server.getPort(), zooKeeperPort);

    zooKeeper.start();
    leadership.start(Defaults.LOOPBACK, server.getPort());
    leadership.awaitDecided(READY_TIMEOUT);
    String address = Defaults.LOOPBACK + ":" + server.getPort();
    new ContextFile(address, connectString).write(folder.contextFile());
    LOG.info("Ready at {}, with ZooKeeper at {}", address, connectString);
    LOG.info("For ctl: export TAILRACE_CONTEXT={}", folder.contextFile().toAbsolutePath());
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private static Server serve(int port, Leadership leadership) throws IOException {
    return NettyServerBuilder.forAddress(new InetSocketAddress(Hosts.loopback(), port))
        .addService(new ControlService(leadership))
        .addService(new AgentLinkService(leadership))
        .keepAliveTime(Rpc.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .keepAliveTimeout(Rpc.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .permitKeepAliveTime(Rpc.KEEPALIVE_SECONDS / 2, TimeUnit.SECONDS)
        .maxInboundMessageSize(MOST_REQUEST_BYTES)
        .build()
        .start();
  }

  /** The term ends first, so that agents and ctl are told why their streams end. */
  private static void stop(Leadership leadership, Server server) throws InterruptedException {
    leadership.close();
    if (!server.shutdown().awaitTermination(STOP_PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
      server.shutdownNow().awaitTermination(STOP_PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  private static <T> T listen(String option, int asked, int had, Listener<T> listener)
      throws IOException {
    int port = asked == 0 ? had : asked;
    try {
      return listener.listen(port);
    } catch (IOException e) {
      if (!(Throwables.getRootCause(e) instanceof BindException cause)) {
        throw e;
      }
      if (port != asked) {
        LOG.warn("Port {} is no longer free; taking another", port);
        return listener.listen(0);
      }
      throw new IOException(
          "cannot listen on %s:%d: %s; choose another %s"
              .formatted(Defaults.LOOPBACK, port, cause.getMessage(), option),
          e);
    }
  }
}
