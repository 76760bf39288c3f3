package io.tailrace.agent.managed;

import io.tailrace.agent.runtime.PlanRefusedException;
import io.tailrace.agent.runtime.PlanRunner;
import io.tailrace.cluster.ForgedException;
import io.tailrace.cluster.FormatException;
import io.tailrace.cluster.Loop;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.console.Commands;
import io.tailrace.proto.cluster.AgentIdentity;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.Refusal;
import io.tailrace.proto.identity.HelloReply;
import io.tailrace.proto.identity.HelloRequest;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.plan.Plans;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.zookeeper.Watcher;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the data path run what the agent's znode says. Events are only hints: each pass reads the
 * znode afresh, and a timer makes up for events that were missed and retries what was refused.
 */
final class Reconciler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Reconciler.class);
  private static final Duration PERIOD = Duration.ofSeconds(10);

  private final ZooKeeperClient zooKeeper;
  private final Identity identity;
  private final PlanRunner runner;
  private final Loop loop = new Loop("reconciler", this::reconcile);
  private final Watcher watcher = event -> loop.wake();
  private final Map<String, String> running = new HashMap<>();
  private Runnable onChange = () -> {};
  private volatile AgentReport outcome = AgentReport.getDefaultInstance();
  private volatile boolean stopped;

  Reconciler(ZooKeeperClient zooKeeper, Identity identity, PlanRunner runner) {
    this.zooKeeper = zooKeeper;
    this.identity = identity;
    this.runner = runner;
  }

  void start(Runnable listener) {
    onChange = listener;
    runner.plans().forEach(plan -> running.put(plan.getTopology(), Plans.hash(plan)));
    outcome = accepted().build();
    zooKeeper.onConnectionChange(loop::wake);
    loop.start(PERIOD);
  }

  /** The part of a report that says which plans run. */
  AgentReport outcome() {
    return outcome;
  }

  /** Starts no more changes. Unlike {@link #close}, it does not interrupt one that is under way. */
  void stop() {
    stopped = true;
  }

  @Override
  public void close() {
    loop.close();
  }

  private void reconcile() {
    AgentIdentity self = identity.get();
    try {
      Optional<Assignment> found =
          zooKeeper.watch(zooKeeper.layout().agent(self.getAgent()), Assignment.parser(), watcher);
      // Until the controller gives the name to this state folder, the plans are another agent's.
      if (found.isEmpty() || !found.get().getStateId().equals(self.getStateId())) {
        noteProblem("");
      } else if (identity.hasSeenNewerThan(found.get())) {
        noteProblem(
            "ignoring generation %d of its znode, having seen %d"
                .formatted(found.get().getGeneration(), self.getGeneration()));
      } else if (isFromAnEarlierCluster(found.get())) {
        noteProblem("ignoring its znode, which is from another cluster than the controller's");
      } else {
        follow(found.get());
      }
    } catch (IOException e) {
      // Not being connected yet is no news in the first moments.
      if (zooKeeper.hasHadTimeToConnect()) {
        noteProblem(Commands.describe(e));
      }
    }
  }

  /**
   * Generations start afresh in a rebuilt cluster, so only a controller can tell which is later.
   */
  private boolean isFromAnEarlierCluster(Assignment assignment) throws IOException {
    String followed = identity.get().getClusterId();
    if (followed.isEmpty() || followed.equals(assignment.getClusterId())) {
      return false;
    }
    HelloReply reply =
        LeaderCall.make(zooKeeper, stub -> stub.hello(HelloRequest.getDefaultInstance()));
    return !reply.getClusterId().equals(assignment.getClusterId());
  }

  private void follow(Assignment assignment) throws IOException {
    identity.accept(assignment);
    Map<String, Refusal> refusals = new HashMap<>();
    // Removals go first, as they may free a port.
    List<Map.Entry<String, String>> wanted =
        new ArrayList<>(assignment.getPlanHashesMap().entrySet());
    wanted.sort(Comparator.comparing(entry -> !entry.getValue().isEmpty()));
    for (Map.Entry<String, String> entry : wanted) {
      if (stopped) {
        return;
      }
      try {
        run(entry.getKey(), entry.getValue());
      } catch (PlanRefusedException e) {
        refusals.put(entry.getKey(), refusal(entry.getKey(), e));
      }
    }
    noteProblem("");
    publish(accepted().putAllRefusals(refusals).build());
  }

  private void run(String topology, String hash) throws IOException, PlanRefusedException {
    if (hash.equals(running.getOrDefault(topology, ""))) {
      return;
    }
    try {
      if (hash.isEmpty()) {
        runner.remove(topology);
        running.remove(topology);
        LOG.info("Stopped {}; what it holds drains", topology);
      } else {
        runner.apply(fetch(hash), true);
        running.put(topology, hash);
        LOG.info("Running a new plan of {}", topology);
      }
    } catch (RuntimeException e) {
      LOG.error("Internal error in changing {}", topology, e);
      throw new PlanRefusedException("", "internal error: " + e);
    }
  }

  private Plan fetch(String hash) throws IOException, PlanRefusedException {
    String path = zooKeeper.layout().plan(hash);
    try {
      return zooKeeper
          .read(path, Plan.parser())
          .orElseThrow(() -> new PlanRefusedException("", "znode " + path + " is missing"));
    } catch (FormatException | ForgedException e) {
      throw new PlanRefusedException("", Commands.describe(e));
    }
  }

  private Refusal refusal(String topology, PlanRefusedException e) {
    Refusal refusal =
        Refusal.newBuilder().setComponent(e.component()).setCause(Commands.describe(e)).build();
    if (!refusal.equals(outcome.getRefusalsOrDefault(topology, Refusal.getDefaultInstance()))) {
      LOG.error("Refused a plan of {}: {}", topology, Printable.of(e.describe()));
    }
    return refusal;
  }

  private AgentReport.Builder accepted() {
    return AgentReport.newBuilder()
        .setClusterId(identity.get().getClusterId())
        .setGeneration(identity.get().getGeneration())
        .putAllPlanHashes(running);
  }

  private void noteProblem(String problem) {
    if (stopped || problem.equals(outcome.getAssignmentProblem())) {
      return;
    }
    if (problem.isEmpty()) {
      LOG.info("Following its znode again");
    } else {
      LOG.warn("Keeping the plans that it has: {}", Printable.of(problem));
    }
    publish(outcome.toBuilder().setAssignmentProblem(problem).build());
  }

  private void publish(AgentReport next) {
    outcome = next;
    onChange.run();
  }
}
