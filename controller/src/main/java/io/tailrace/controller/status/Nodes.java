package io.tailrace.controller.status;

import io.tailrace.controller.Patience;
import io.tailrace.controller.fleet.AgentSession;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.cluster.Leaver;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.NodeStatus.State;
import io.tailrace.proto.control.Refusal;
import io.tailrace.proto.health.ComponentReport;
import java.util.Optional;

/** Compares what one agent should run of a topology with what it reports. */
public final class Nodes {
  private final ClusterStore store;
  private final Fleet fleet;
  private final Patience patience;

  public Nodes(ClusterStore store, Fleet fleet, Patience patience) {
    this.store = store;
    this.fleet = fleet;
    this.patience = patience;
  }

  /** An agent that is in the topology. */
  public NodeStatus of(String topology, Placement placement) {
    String agent = placement.getAgent();
    NodeStatus.Builder node = reported(topology, agent);
    if (isOutOfTouch(node)) {
      return node.build();
    }
    AgentReport report = report(agent);
    String wanted = placement.getPlanHash();
    if (wanted.equals(report.getPlanHashesOrDefault(topology, ""))) {
      return node.setState(health(node)).build();
    }
    if (!wanted.equals(store.assignment(agent).getPlanHashesOrDefault(topology, ""))) {
      return node.setState(State.BEHIND).setDetail("waits for its stage of the rollout").build();
    }
    Optional<Refusal> refusal = refusal(topology, agent);
    if (refusal.isPresent()) {
      return refused(node, refusal.get());
    }
    return node.setState(State.BEHIND).setDetail("has not taken its current plan").build();
  }

  /** An agent that has left the topology. Its being away is not ill health. */
  public NodeStatus of(String topology, Leaver leaver) {
    String agent = leaver.getAgent();
    NodeStatus.Builder node = reported(topology, agent);
    if (isOutOfTouch(node)) {
      return node.setState(State.LEAVING).setDetail("is away, and stops when it connects").build();
    }
    Optional<Refusal> refusal = refusal(topology, agent);
    if (refusal.isPresent()) {
      return refused(node, refusal.get());
    }
    if (isTold(topology, agent)) {
      return hasActed(agent) && !report(agent).containsPlanHashes(topology)
          ? node.setState(draining(node)).build()
          : node.setState(State.LEAVING).setDetail("is stopping").build();
    }
    String senders = String.join(", ", leaver.getSendersList());
    return node.setState(hasProblems(node) ? State.FAILING : State.LEAVING)
        .setDetail(
            senders.isEmpty()
                ? "stops at the end of the rollout"
                : "keeps receiving until nothing is left on " + senders)
        .build();
  }

  /** An agent that reports a topology which the cluster does not place on it. */
  NodeStatus ofStray(String topology, String agent) {
    NodeStatus.Builder node = reported(topology, agent);
    if (!report(agent).containsPlanHashes(topology)) {
      return node.setState(draining(node)).build();
    }
    return node.setState(State.UNMANAGED)
        .setDetail("runs a plan from before this cluster; apply its topology, or delete it")
        .build();
  }

  /** Whether the agent is connected, and has done what it can of its latest assignment. */
  public boolean hasActed(String agent) {
    return fleet
        .liveReport(agent)
        .filter(report -> report.getClusterId().equals(store.clusterId()))
        .filter(report -> report.getGeneration() >= store.assignment(agent).getGeneration())
        .isPresent();
  }

  /** Whether the agent's assignment stops the topology. */
  public boolean isTold(String topology, String agent) {
    return "".equals(store.assignment(agent).getPlanHashesMap().get(topology));
  }

  /** The agent's refusal of its latest assignment, not of an earlier one. */
  public Optional<Refusal> refusal(String topology, String agent) {
    return hasActed(agent)
        ? Optional.ofNullable(report(agent).getRefusalsMap().get(topology))
        : Optional.empty();
  }

  /** Why an agent cannot be reached with a change, if it cannot. */
  public Optional<String> absence(String agent) {
    Optional<AgentSession> session = fleet.session(agent).filter(AgentSession::isConnected);
    if (session.isEmpty()) {
      return Optional.of(
          store.assignment(agent).getStateId().isEmpty()
              ? "no agent of this name has connected"
              : "the agent is not connected");
    }
    if (session.get().report().isEmpty()
        || session.get().silence().compareTo(patience.stale()) > 0) {
      return Optional.of("the agent is connected, but does not report");
    }
    return Optional.empty();
  }

  private boolean isOutOfTouch(NodeStatus.Builder node) {
    Optional<String> absence = absence(node.getAgent());
    if (absence.isPresent()) {
      boolean connected =
          fleet.session(node.getAgent()).filter(AgentSession::isConnected).isPresent();
      node.setState(connected ? State.STALE : State.DOWN).setDetail(absence.get());
    }
    return absence.isPresent();
  }

  private NodeStatus.Builder reported(String topology, String agent) {
    NodeStatus.Builder node = NodeStatus.newBuilder().setAgent(agent).setTopology(topology);
    fleet
        .rival(agent)
        .ifPresent(
            address ->
                node.addNotices("a second agent, at " + address + ", was refused this name"));
    Optional<AgentSession> session =
        fleet.session(agent).filter(known -> known.report().isPresent());
    if (session.isEmpty()) {
      return node;
    }
    AgentReport report = report(agent);
    node.setReportAgeMillis(session.get().silence().toMillis())
        .setReportTimeMillis(report.getTimeMillis());
    if (!report.getAssignmentProblem().isEmpty()) {
      node.addNotices(report.getAssignmentProblem());
    }
    report.getTopologiesList().stream()
        .filter(part -> part.getTopology().equals(topology))
        .forEach(part -> node.addAllComponents(part.getComponentsList()));
    return node;
  }

  private AgentReport report(String agent) {
    return fleet
        .session(agent)
        .flatMap(AgentSession::report)
        .orElse(AgentReport.getDefaultInstance());
  }

  private static NodeStatus refused(NodeStatus.Builder node, Refusal refusal) {
    String component = refusal.getComponent().isEmpty() ? "" : refusal.getComponent() + ": ";
    return node.setState(State.REFUSED).setDetail(component + refusal.getCause()).build();
  }

  private static State health(NodeStatus.Builder node) {
    if (hasProblems(node)) {
      return State.FAILING;
    } else if (node.getComponentsCount() == 0 || has(node, ComponentReport.State.STARTING)) {
      return State.STARTING;
    }
    return has(node, ComponentReport.State.DRAINING) ? State.DRAINING : State.HEALTHY;
  }

  private static State draining(NodeStatus.Builder node) {
    if (hasProblems(node)) {
      return State.FAILING;
    }
    return node.getComponentsCount() == 0 ? State.STOPPED : State.DRAINING;
  }

  private static boolean hasProblems(NodeStatus.Builder node) {
    return has(node, ComponentReport.State.FAILING)
        || node.getComponentsList().stream().anyMatch(part -> part.getProblemsCount() > 0);
  }

  private static boolean has(NodeStatus.Builder node, ComponentReport.State state) {
    return node.getComponentsList().stream().anyMatch(part -> part.getState() == state);
  }
}
