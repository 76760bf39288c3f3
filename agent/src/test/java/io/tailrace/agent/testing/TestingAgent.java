package io.tailrace.agent.testing;

import static io.tailrace.agent.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.host.Clock;
import io.tailrace.agent.host.Disk;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.host.ThreadScheduler;
import io.tailrace.agent.interceptor.Interceptor;
import io.tailrace.agent.interceptor.InterceptorContext;
import io.tailrace.agent.net.Limits;
import io.tailrace.agent.net.NettyNetwork;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.plugin.PluginPlaces;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.runtime.AgentRuntime;
import io.tailrace.agent.runtime.BuiltInComponents;
import io.tailrace.agent.runtime.Components;
import io.tailrace.agent.sink.SinkFactory;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.proto.control.Finding;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.Condition;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.plan.SourcePlan;
import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.plan.Planner;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.jspecify.annotations.Nullable;

/**
 * A real runtime with real threads, sockets and files, whose {@code logger} sinks record. Its YAML
 * topology has one node, whose name this class puts before those of components.
 */
public final class TestingAgent {
  public static final String TOPOLOGY = "test";

  private static final String NODE = "node.";

  private final Path stateDir;
  private final FaultyDisk disk = new FaultyDisk();
  private final TestingClock clock = new TestingClock();
  private final Map<String, String> addresses = new ConcurrentHashMap<>();
  private final List<String> starts = new CopyOnWriteArrayList<>();
  private final RecordingSinks sinks = new RecordingSinks(starts::add);
  private final Map<String, SinkFactory> replacedSinks =
      new ConcurrentHashMap<>(Map.of("logger", sinks));
  private Limits limits = Limits.DEFAULT;
  private Optional<Credentials> credentials = Optional.empty();
  private HostPolicy policy = HostPolicy.TRUSTING;
  private PluginPlaces plugins = PluginPlaces.ofThisProcess();
  private String prefix = NODE;
  private @Nullable AgentRuntime runtime;

  TestingAgent(Path stateDir) {
    this.stateDir = stateDir;
  }

  /** A host for code that needs no network. Its random numbers are the same in every run. */
  public static Host hostWith(Disk disk, Clock clock) {
    return new Host(
        "host",
        clock,
        disk,
        new NettyNetwork(Optional.empty()),
        new ThreadScheduler(),
        new Random(1));
  }

  /** Plans the YAML of one node, formatted with the arguments. Its ports are open to all. */
  public static Plan plan(String node, Object... arguments) {
    String yaml = "name: " + TOPOLOGY + "\nnodes:\n  node:\n" + node.formatted(arguments).indent(4);
    Plan.Builder plan = onlyPlan(TopologyFiles.readYaml("test.yaml", yaml)).toBuilder();
    plan.getSourcesBuilderList().forEach(SourcePlan.Builder::clearSenders);
    return plan.build();
  }

  /** Starts it on the plan that its state folder holds, unless it runs. */
  public TestingAgent start() throws IOException {
    if (runtime == null) {
      open().resume();
    }
    return this;
  }

  public TestingAgent apply(String node, Object... arguments) throws Exception {
    open().apply(plan(node, arguments), true);
    return this;
  }

  public TestingAgent apply(Plan.Builder plan) throws Exception {
    open().apply(plan.build(), true);
    return this;
  }

  /** Runs the agent {@code a1} of a Flume file. */
  public TestingAgent applyFlume(String properties, Object... arguments) throws Exception {
    Path file = stateDir.resolveSibling(stateDir.getFileName() + ".conf");
    Files.writeString(file, properties.formatted(arguments));
    prefix = "";
    open().apply(onlyPlan(TopologyFiles.readFlume(file, "a1")), true);
    return this;
  }

  public void stop() {
    if (runtime != null) {
      runtime.close();
      runtime = null;
    }
  }

  /** Stops it with no further change to its disk, and with no time to wait for replies. */
  public void kill() {
    disk.fail(FaultyDisk.Fault.FROZEN, "");
    CompletableFuture<Void> stopped = CompletableFuture.runAsync(this::stop);
    hurryUntil(() -> assertThat(stopped).isCompleted());
    disk.heal();
  }

  /** Waits for a condition while the agent's clock runs a hundred times too fast. */
  public void hurryUntil(ThrowingRunnable assertion) {
    eventually(
        () -> {
          clock.skip(Duration.ofSeconds(1));
          assertion.run();
        });
  }

  /** Gives a name an address. No other name resolves. */
  public void setAddress(String name, String address) {
    addresses.put(name, address);
  }

  /** From its next start. */
  public TestingAgent setLimits(Limits limits) {
    this.limits = limits;
    return this;
  }

  /** From its next start it is a member of a cluster. */
  public TestingAgent setCredentials(Credentials credentials) {
    this.credentials = Optional.of(credentials);
    return this;
  }

  /** From its next start. */
  public void setPolicy(HostPolicy policy) {
    this.policy = policy;
  }

  /** From its next start. */
  public void setPlugins(PluginPlaces plugins) {
    this.plugins = plugins;
  }

  public void replaceSink(String type, SinkFactory factory) {
    replacedSinks.put(type, factory);
  }

  public AgentRuntime runtime() {
    return Objects.requireNonNull(runtime, "the agent is not running");
  }

  public Path stateDir() {
    return stateDir;
  }

  public FaultyDisk disk() {
    return disk;
  }

  public TestingClock clock() {
    return clock;
  }

  public Destination sink(String name) {
    return sinks.destination(prefix + name);
  }

  /** How often a source or a recording sink was made. */
  public int starts(String name) {
    return Collections.frequency(starts, prefix + name);
  }

  public Optional<ComponentReport> findReport(String name) {
    return reports().filter(report -> report.getName().equals(prefix + name)).findFirst();
  }

  public ComponentReport report(String name) {
    return findReport(name).orElseThrow(() -> new AssertionError("no component is named " + name));
  }

  public long metric(String name, Metric metric) {
    return report(name).getMetricsOrDefault(metric.label(), 0);
  }

  public String problems(String name) {
    return messages(report(name).getProblemsList());
  }

  public String gaps(String name) {
    return messages(report(name).getGapsList());
  }

  public String notices(String name) {
    return messages(report(name).getNoticesList());
  }

  public void awaitMetric(String name, Metric metric, long value) {
    eventually(() -> assertThat(metric(name, metric)).as("%s", report(name)).isEqualTo(value));
  }

  public void awaitProblem(String name, String... parts) {
    eventually(() -> assertThat(problems(name)).contains(parts));
  }

  public void awaitState(String name, ComponentReport.State state) {
    eventually(() -> assertThat(report(name).getState()).as("%s", report(name)).isEqualTo(state));
  }

  /** Waits until every component runs, and none has a problem. */
  public TestingAgent awaitHealthy() {
    eventually(
        () ->
            assertThat(reports())
                .isNotEmpty()
                .allMatch(report -> report.getState() == ComponentReport.State.RUNNING));
    return this;
  }

  void verify() {
    sinks.verify();
  }

  private AgentRuntime open() throws IOException {
    if (runtime == null) {
      NettyNetwork network = new NettyNetwork(this::resolve, limits, credentials);
      Host host = new Host("host", clock, disk, network, new ThreadScheduler(), new Random());
      runtime = new AgentRuntime(stateDir, new Recording(network), host, network::close);
    }
    return runtime;
  }

  private Stream<ComponentReport> reports() {
    return runtime().report().stream().flatMap(topology -> topology.getComponentsList().stream());
  }

  private InetAddress[] resolve(String name) throws UnknownHostException {
    String address = addresses.getOrDefault(name, name);
    if (!address.startsWith("127.") && !address.equals(Loopback.IPV6_HOST)) {
      throw new UnknownHostException(name);
    }
    return InetAddress.getAllByName(address);
  }

  private static Plan onlyPlan(Reading reading) {
    assertThat(reading.topology()).as("%s", reading.problems()).isPresent();
    return Planner.plan(reading.topology().orElseThrow(), node -> Loopback.HOST)
        .values()
        .iterator()
        .next();
  }

  private static String messages(List<Condition> conditions) {
    return conditions.stream().map(Condition::getMessage).collect(Collectors.joining("\n"));
  }

  private final class Recording implements Components {
    private final Components builtIn;

    Recording(Network network) {
      builtIn = new BuiltInComponents(network, policy, plugins);
    }

    @Override
    public Interceptor interceptor(String type, InterceptorContext context) throws IOException {
      return builtIn.interceptor(type, context);
    }

    @Override
    public Source source(String type, SourceContext context) throws IOException {
      starts.add(context.health().report().getName());
      return builtIn.source(type, context);
    }

    @Override
    public List<Finding> refusals(Plan plan) {
      return builtIn.refusals(plan);
    }

    @Override
    public SinkFactory sink(String type) {
      return replacedSinks.containsKey(type) ? replacedSinks.get(type) : builtIn.sink(type);
    }
  }
}
