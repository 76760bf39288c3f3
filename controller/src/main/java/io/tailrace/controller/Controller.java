package io.tailrace.controller;

import com.google.common.base.Throwables;
import io.grpc.BindableService;
import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.Defaults;
import io.tailrace.cluster.EmbeddedZooKeeper;
import io.tailrace.cluster.Hosts;
import io.tailrace.cluster.Turnstile;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.cluster.identity.Member;
import io.tailrace.cluster.identity.Role;
import io.tailrace.console.Commands;
import io.tailrace.console.Shell;
import io.tailrace.controller.api.AgentLinkService;
import io.tailrace.controller.api.AuditService;
import io.tailrace.controller.api.ControlService;
import io.tailrace.controller.api.FlowService;
import io.tailrace.controller.api.RpcServer;
import io.tailrace.controller.api.WhyService;
import io.tailrace.controller.identity.Directory;
import io.tailrace.controller.identity.Ensemble;
import io.tailrace.controller.identity.Keyring;
import io.tailrace.controller.identity.MembersService;
import io.tailrace.controller.identity.Revocations;
import io.tailrace.controller.identity.Roles;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.controller.metrics.ControllerMetrics;
import io.tailrace.controller.tap.TapService;
import io.tailrace.monitoring.Monitored;
import io.tailrace.proto.cluster.ClusterInfo;
import io.tailrace.proto.cluster.ControllerIdentity;
import io.tailrace.proto.identity.ClusterSecrets;
import java.io.IOException;
import java.net.BindException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A running controller: its folder, its ZooKeeper, its gRPC server and its bid to lead. */
public final class Controller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Controller.class);
  private static final Duration READY_TIMEOUT = Duration.ofSeconds(20);
  private static final Duration HEAD_START = Duration.ofSeconds(5);

  /** How a controller is started. A port of 0 takes the one that it had, or any free one. */
  public record Options(
      Path dir,
      Endpoint endpoint,
      int port,
      Ensemble ensemble,
      int zooKeeperPort,
      Patience patience) {
    /** On loopback, with an ensemble that needs no settings or, if that is null, embedded. */
    public Options(
        Path dir, int port, @Nullable String zooKeeper, int zooKeeperPort, Patience patience) {
      this(dir, Endpoint.LOOPBACK, port, new Ensemble(zooKeeper, null), zooKeeperPort, patience);
    }
  }

  private interface Listener<T> {
    T listen(int port) throws IOException;
  }

  private final Deque<AutoCloseable> parts = new ArrayDeque<>();
  private final Turnstile turnstile = new Turnstile();
  private final List<ConnectionLimiter> limiters = new CopyOnWriteArrayList<>();
  private final CompletableFuture<IOException> failure = new CompletableFuture<>();
  private @Nullable Monitored metrics;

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

  /** Completes if it can never lead: it cannot read the state, or its own ZooKeeper has stopped. */
  public CompletableFuture<IOException> failure() {
    return failure;
  }

  /** Its figures and probes, for a {@code Monitor}. */
  public Monitored metrics() {
    return Objects.requireNonNull(metrics);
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
    Endpoint endpoint = options.endpoint();
    Keyring keyring = keyring(folder, options);
    Credentials self = keyring.enrolController();
    Revocations revocations = new Revocations(folder.revocationsFile());
    // People are told why at their next call; an agent's streams would go on.
    revocations.onNews(
        () -> hangUp(member -> member.role() == Role.AGENT && revocations.isRevoked(member)));

    // A returning fleet would slow the takeover, only to hear that nobody leads yet.
    turnstile.lock();
    Optional<EmbeddedZooKeeper> embedded =
        keyring.hasEnsemble()
            ? Optional.empty()
            : Optional.of(embed(options, folder, self, revocations));
    int zooKeeperPort = embedded.map(EmbeddedZooKeeper::port).orElse(identity.getZookeeperPort());
    String zooKeeperForAgents = Hosts.join(endpoint.advertised(), zooKeeperPort);
    String ownZooKeeper =
        embedded.map(server -> Hosts.join(Defaults.LOOPBACK, server.ownPort())).orElse("");
    ZooKeeperClient zooKeeper =
        own(keyring.client(ownZooKeeper, zooKeeperForAgents, self, options.patience().session()));
    Leadership leadership =
        new Leadership(
            zooKeeper,
            identity.getControllerId(),
            options.patience(),
            revocations,
            failure::complete);
    metrics = new ControllerMetrics(leadership, zooKeeper, self);

    CompletableFuture<Directory> directory = new CompletableFuture<>();
    List<BindableService> services =
        services(
            leadership,
            new MembersService(leadership, keyring, zooKeeperForAgents, directory::join));
    Listener<RpcServer> rpc =
        port ->
            new RpcServer(
                endpoint.at(port),
                self,
                limiter("The controller", endpoint),
                new Roles(revocations),
                services);
    RpcServer server = listen("--port", endpoint, options.port(), identity.getPort(), rpc);
    parts.push(server::stop);
    // The term ends first, so that agents and ctl are told why their streams end.
    own(leadership);
    folder.rememberPorts(endpoint.local(), server.port(), zooKeeperPort);
    String address = Hosts.join(endpoint.advertised(), server.port());
    directory.complete(new Directory(zooKeeper, identity.getControllerId(), address));

    zooKeeper.start();
    CompletableFuture.delayedExecutor(HEAD_START.toMillis(), TimeUnit.MILLISECONDS)
        .execute(turnstile::unlock);
    leadership.start(endpoint.advertised(), server.port());
    leadership.awaitDecided(READY_TIMEOUT);
    turnstile.unlock();
    own(new Upkeep(folder, keyring.authority(), self, revocations, directory.join(), leadership))
        .start();
    LOG.info(
        "Ready at {}, with ZooKeeper at {}",
        address,
        keyring.hasEnsemble()
            ? keyring.secrets().getControllers().getConnect()
            : zooKeeperForAgents);
    LOG.info(
        "For ctl: export TAILRACE_CONTEXT={}",
        Shell.word(folder.contextFile().toAbsolutePath().toString()));
  }

  private EmbeddedZooKeeper embed(
      Options options, ControllerFolder folder, Credentials self, Revocations revocations)
      throws IOException {
    Endpoint endpoint = options.endpoint();
    Listener<EmbeddedZooKeeper> server =
        port ->
            EmbeddedZooKeeper.start(
                folder.zooKeeperDir(),
                endpoint.at(port),
                self,
                revocations::isRevoked,
                limiter("ZooKeeper", endpoint));
    int had = folder.identity().getZookeeperPort();
    EmbeddedZooKeeper started =
        own(listen("--zk-port", endpoint, options.zooKeeperPort(), had, server));
    started.onFailure(failure::complete);
    return started;
  }

  private static List<BindableService> services(Leadership leadership, MembersService members) {
    return List.of(
        new ControlService(leadership),
        new AgentLinkService(leadership),
        new AuditService(leadership),
        new FlowService(leadership),
        new WhyService(leadership),
        new TapService(leadership),
        members);
  }

  /** The first start makes the cluster's keys. */
  private static Keyring keyring(ControllerFolder folder, Options options) throws IOException {
    ClusterSecrets secrets =
        options
            .ensemble()
            .applyTo(ControllerFolder.secretsIn(options.dir()).orElseGet(Keyring::generate));
    Keyring keyring = new Keyring(secrets);
    if (keyring.hasEnsemble() && Files.exists(folder.zooKeeperDir())) {
      requireClusterInEnsemble(keyring, folder, options.patience());
    }
    folder.store(secrets);
    if (keyring.hasEnsemble() && secrets.getControllers().getAuthorities().isEmpty()) {
      LOG.warn("The link to ZooKeeper is not encrypted; 'ca' in --zk-security turns TLS on");
    }
    return keyring;
  }

  /** Otherwise the controller would found an empty cluster there, and leave its own behind. */
  private static void requireClusterInEnsemble(
      Keyring keyring, ControllerFolder folder, Patience patience) throws IOException {
    try (ZooKeeperClient ensemble =
        keyring.client("", keyring.enrolController(), patience.session())) {
      ensemble.start();
      ensemble.awaitConnected(READY_TIMEOUT);
      if (ensemble.read(ensemble.layout().cluster(), ClusterInfo.parser()).isEmpty()) {
        throw new IOException(
            ("this controller's cluster is in %s, and the ensemble holds none. Move it with"
                    + " 'tailrace-controller backup FILE' and 'tailrace-controller restore FILE"
                    + " --zk %s --force', or start with '--zk embedded'")
                .formatted(folder.zooKeeperDir(), keyring.secrets().getControllers().getConnect()));
      }
    }
  }

  private <T extends AutoCloseable> T own(T part) {
    parts.push(part);
    return part;
  }

  private ConnectionLimiter limiter(String listener, Endpoint endpoint) {
    ConnectionLimiter limiter = new ConnectionLimiter(listener, endpoint.limits(), turnstile);
    limiters.add(limiter);
    return limiter;
  }

  private void hangUp(Predicate<Member> unwanted) {
    limiters.forEach(limiter -> limiter.hangUp(unwanted));
  }

  private static <T> T listen(
      String option, Endpoint endpoint, int asked, int had, Listener<T> listener)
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
          "cannot listen on %s: %s; choose another %s or --listen"
              .formatted(
                  Hosts.join(endpoint.address().getHostAddress(), port),
                  cause.getMessage(),
                  option),
          e);
    }
  }
}
