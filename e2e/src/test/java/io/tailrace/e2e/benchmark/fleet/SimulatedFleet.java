package io.tailrace.e2e.benchmark.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.client.UnreachableException;
import io.tailrace.e2e.benchmark.Usage;
import io.tailrace.e2e.rig.Cluster;
import io.tailrace.e2e.rig.Patience;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.control.ApplyRequest;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.proto.flow.DigestRequest;
import io.tailrace.proto.flow.StatusDigest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import org.awaitility.core.ConditionFactory;

/** A real controller, and web hosts that send to collectors. */
final class SimulatedFleet implements AutoCloseable {
  /** Each takes some threads and open files, of which a process may have only so many. */
  private static final int HOSTS_PER_PROCESS = 1000;

  private static final Duration PATIENCE = Duration.ofMinutes(15);
  private static final String TOPOLOGY =
      """
      name: shop
      nodes:
        web:
          match: {role: web}
          sources:
            app: {type: taildir, paths: ["%s"]}
          sinks:
            out: {type: avro, to: collectors.in}
        collectors:
          match: {role: collector}
          sources:
            in: {type: avro, port: 4545}
          sinks:
            store: {type: hdfs, path: "file:///logs/%%Y-%%m-%%d"}
      """;

  /** How long after the call all hosts had confirmed a change, and its rollout had ended. */
  record Change(Duration confirmed, Duration ended) {}

  private final int size;
  private final Path stateDirs;
  private final Cluster cluster;
  private final ControllerClient client;
  private final List<Program> hosts = new ArrayList<>();
  private int revision;

  /** Returns once the topology's first revision runs on every host. */
  SimulatedFleet(Rig rig, int size) throws IOException {
    this.size = size;
    // In memory, since real hosts do not queue for one disk.
    stateDirs = Files.createTempDirectory(Path.of("/dev/shm"), "tailrace-fleet-");
    cluster = Cluster.controller(rig, "--zk-port", 0);
    client = new ControllerClient(cluster.context());
    for (int from = 0; from < size; from += HOSTS_PER_PROCESS) {
      Program part = startHosts(rig, from, Math.min(size, from + HOSTS_PER_PROCESS));
      hosts.add(part);
      await("the hosts' start")
          .failFast("their process has ended", () -> !part.isAlive())
          .until(() -> part.count(SimulatedHosts.STARTED) > 0);
    }
    await("all agents")
        .ignoreExceptionsInstanceOf(UnreachableException.class)
        .until(this::reportingAgents, count -> count == size);
    apply(step -> {});
    await("a healthy fleet")
        .ignoreExceptionsInstanceOf(UnreachableException.class)
        .until(() -> isWell(status()));
  }

  static ConditionFactory await(String what) {
    return Patience.await(what).atMost(PATIENCE).pollInterval(Duration.ofMillis(500));
  }

  Program controller() {
    return cluster.program();
  }

  Duration hostsCpu() {
    return Usage.cpu(hosts.stream().map(Program::handle).toList());
  }

  /** What ctl status shows by default. */
  StatusDigest digest() {
    return client.digest(DigestRequest.getDefaultInstance());
  }

  ClusterStatus status() {
    return client.status();
  }

  /** Whether every agent reports, is healthy, and is in touch with ZooKeeper. */
  boolean isWell(ClusterStatus status) {
    return status.getNodesCount() == size
        && status.getNodesList().stream()
            .allMatch(
                node -> node.getState() == NodeStatus.State.HEALTHY && node.getNoticesCount() == 0);
  }

  /** Times a change of every web host in one wave, and checks that each ran it when said to. */
  Change change() {
    int webHosts = size - SimulatedHosts.COLLECTORS;
    List<Long> confirmations = new ArrayList<>();
    long start = System.currentTimeMillis();
    RolloutProgress outcome =
        apply(
            step -> {
              if (step.getGroupsList().stream().anyMatch(group -> group.getUpdated() == webHosts)) {
                confirmations.add(System.currentTimeMillis());
              }
            });
    Duration took = Duration.ofMillis(System.currentTimeMillis() - start);
    long end = confirmations.get(0);

    assertThat(outcome.getRollout().getFaultsList()).isEmpty();
    assertThat(
            plansTaken()
                .map(line -> Splitter.on(' ').splitToList(line))
                .filter(words -> words.get(2).equals(logs()) && Long.parseLong(words.get(3)) <= end)
                .map(words -> words.get(0))
                .distinct()
                .count())
        .as("web hosts that ran the change when all were said to have confirmed it")
        .isEqualTo(webHosts);
    return new Change(Duration.ofMillis(end - start), took);
  }

  /** A line for each time that an agent was given a plan. */
  Stream<String> plansTaken() {
    return hosts.stream()
        .flatMap(part -> part.output().lines())
        .filter(line -> line.matches("\\w+" + SimulatedHosts.RUNS + "\\S* \\d+"));
  }

  @Override
  public void close() {
    client.close();
    hosts.forEach(Program::kill);
    FileUtil.fullyDelete(stateDirs.toFile());
  }

  private RolloutProgress apply(Consumer<RolloutProgress> onStep) {
    revision++;
    ApplyRequest.Builder request = ApplyRequest.newBuilder();
    request.getFileBuilder().setName("shop.yaml").setSource(TOPOLOGY.formatted(logs()));
    request.getOptionsBuilder().getPaceBuilder().addWavesBuilder().setPercent(100);
    List<RolloutProgress> steps = new ArrayList<>();
    client.stream(stub -> stub.apply(request.build()), onStep.andThen(steps::add));
    RolloutProgress last = Iterables.getLast(steps);
    assertThat(last.getRollout().getPhase()).as(last::toString).isEqualTo(Rollout.Phase.SUCCEEDED);
    assertThat(steps.stream().flatMap(step -> step.getWarningsList().stream()).limit(3))
        .as("hosts that were not checked")
        .isEmpty();
    return last;
  }

  private String logs() {
    return "/var/log/shop" + revision + "/*.log";
  }

  private long reportingAgents() {
    return client.agents().getAgentsList().stream()
        .filter(agent -> agent.getConnected() && agent.hasReportAgeMillis())
        .count();
  }

  private Program startHosts(Rig rig, int from, int to) throws IOException {
    return rig.start(
        Rig.jdkTool("java"),
        "-Xmx2g",
        "-Xmn400m",
        "-XX:+UseSerialGC",
        // As an agent's launcher has it.
        "-XX:Tier4InvocationThreshold=100000",
        "-XX:Tier4MinInvocationThreshold=12000",
        "-XX:Tier4CompileThreshold=300000",
        "-XX:Tier4BackEdgeThreshold=400000",
        "-Dlogback.configurationFile=" + Rig.CHECKOUT.resolve("config/logback-test.xml"),
        "-cp",
        System.getProperty("java.class.path"),
        SimulatedHosts.class.getName(),
        cluster.context(),
        stateDirs,
        from,
        to);
  }
}
