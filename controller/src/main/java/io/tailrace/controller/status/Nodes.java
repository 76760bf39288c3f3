package io.tailrace.controller.status;

import io.tailrace.console.Words;
import io.tailrace.controller.fleet.AgentSession;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.placement.Placements;
import io.tailrace.controller.placement.Seat;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Records;
import io.tailrace.controller.store.StoredPlan;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.NodeStatus.State;
import io.tailrace.proto.control.Refusal;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.topology.model.Names;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Compares what one agent should run of a topology with what it reports. Thread-safe. */
public final class Nodes {
  private static final int MOST_NAMES = 5;

  private final ClusterStore store;
  private final Fleet fleet;
  private final Presence presence;
  private final Placements placements;

  public Nodes(ClusterStore store, Fleet fleet, Presence presence, Placements placements) {
    this.store = store;
    this.fleet = fleet;
    this.presence = presence;
    this.placements = placements;
  }

  public NodeStatus of(TopologyState state, String agent) {
    String topology = state.getName();
    Assignment assignment = store.assignment(agent);
    Seat seat = placements.seating(topology).of(agent);
    AgentReport report = fleet.lastReport(agent);
    NodeStatus.Builder node = reported(topology, assignment, report).addAllNodeNames(seat.nodes());
    node.setStage(seat.nodes().isEmpty() ? 0 : seat.stage());
    boolean reached = Records.isReached(state, assignment);
    boolean leaving = assignment.getDrained() || (reached && seat.nodes().isEmpty());
    if (!seat.mistake().isEmpty()) {
      return node.setState(State.REFUSED).setDetail(seat.mistake()).build();
    }
    if (!assignment.containsPlanHashes(topology) && (leaving || seat.nodes().isEmpty())) {
      return withoutPlan(node, assignment, report).build();
    }
    Optional<String> absence = presence.absence(agent);
    if (absence.isPresent() && leaving && !Records.hasRegistered(assignment)) {
      // A mistyped name, for one. Its znode goes when the rollout has ended.
      return node.setState(State.STOPPED).build();
    } else if (absence.isPresent()) {
      boolean connected = fleet.session(agent).filter(AgentSession::isConnected).isPresent();
      // The absence of one that is to stop is not ill health.
      return leaving
          ? node.setState(State.LEAVING).setDetail("is away, and stops when it connects").build()
          : node.setState(connected ? State.STALE : State.DOWN).setDetail(absence.get()).build();
    }
    StoredPlan plan = store.plan(assignment, topology);
    if (!plan.hash().equals(report.getPlanHashesOrDefault(topology, ""))) {
      return behind(node, plan, leaving).build();
    }
    if (leaving) {
      return (plan.plan().getSourcesCount() == 0 ? node.setState(draining(node)) : kept(node, seat))
          .build();
    }
    State health = health(node);
    return reached || health == State.FAILING
        ? node.setState(health).build()
        : node.setState(State.BEHIND).setDetail("waits for its turn in the rollout").build();
  }

  /** Whether it makes its cluster unhealthy. */
  public static boolean isIll(NodeStatus node) {
    return node.getStateValue() < State.LEAVING_VALUE && !node.hasMute();
  }

  /** Whether its last report, if any, says nothing of the present. */
  public static boolean isSilent(NodeStatus node) {
    return node.getState() == State.DOWN || node.getState() == State.STALE;
  }

  /** The nodes that it is to run, and then those that it still drains. */
  static Set<String> namesOn(NodeStatus node) {
    Set<String> names = new LinkedHashSet<>(node.getNodeNamesList());
    for (ComponentReport component : node.getComponentsList()) {
      if (Reports.isChannel(component)) {
        names.add(Names.nodeOf(component.getName()));
      }
    }
    return names;
  }

  private static NodeStatus.Builder withoutPlan(
      NodeStatus.Builder node, Assignment assignment, AgentReport report) {
    if (report.containsPlanHashes(node.getTopology())) {
      return node.setState(State.UNMANAGED)
          .setDetail("runs a plan from before this cluster; apply its topology, or delete it");
    }
    State state = draining(node);
    return node.setState(state == State.STOPPED && assignment.getDrained() ? State.DRAINED : state);
  }

  private NodeStatus.Builder behind(NodeStatus.Builder node, StoredPlan plan, boolean leaving) {
    Optional<String> lack = presence.lack(node.getAgent(), plan.plan().getFeaturesList());
    Optional<Refusal> refusal = presence.refusal(node.getTopology(), node.getAgent());
    if (lack.isPresent()) {
      return node.setState(State.OUTDATED).setDetail(lack.get());
    } else if (refusal.isPresent()) {
      String component = refusal.get().getComponent();
      return node.setState(State.REFUSED)
          .setDetail((component.isEmpty() ? "" : component + ": ") + refusal.get().getCause());
    }
    return leaving
        ? node.setState(State.LEAVING).setDetail("is stopping")
        : node.setState(State.BEHIND).setDetail("has not taken its current plan");
  }

  private static NodeStatus.Builder kept(NodeStatus.Builder node, Seat seat) {
    return node.setState(hasProblems(node) ? State.FAILING : State.LEAVING)
        .setDetail(
            seat.keptFor().isEmpty()
                ? "reads what is left in its files"
                : "keeps receiving until nothing is left on "
                    + Words.some(seat.keptFor(), MOST_NAMES));
  }

  private NodeStatus.Builder reported(String topology, Assignment assignment, AgentReport report) {
    String agent = assignment.getAgent();
    NodeStatus.Builder node = NodeStatus.newBuilder().setAgent(agent).setTopology(topology);
    if (Records.isMuted(assignment)) {
      node.setMute(assignment.getMute());
    }
    fleet
        .rival(agent)
        .ifPresent(
            address ->
                node.addNotices("a second agent, at " + address + ", was refused this name"));
    fleet
        .session(agent)
        .filter(session -> session.report().isPresent())
        .ifPresent(
            session ->
                node.setReportAgeMillis(session.silence().toMillis())
                    .setReportTimeMillis(report.getTimeMillis()));
    if (!report.getAssignmentProblem().isEmpty()) {
      node.addNotices(report.getAssignmentProblem());
    }
    List<ComponentReport> components = Reports.components(report, topology);
    StoredPlan plan = store.plan(assignment, topology);
    for (ComponentReport component : components) {
      if (!isHopToAnAbsentMember(component, components, plan)) {
        node.addComponents(component);
      } else {
        node.addComponents(
            component.toBuilder().setState(ComponentReport.State.RUNNING).clearProblems());
      }
    }
    return node;
  }

  /**
   * That is the receiver's ill health, and is shown once, not on each of a thousand senders that do
   * without it.
   */
  private boolean isHopToAnAbsentMember(
      ComponentReport component, List<ComponentReport> all, StoredPlan plan) {
    return component.getState() == ComponentReport.State.FAILING
        && !Reports.isChannel(component)
        && plan.peerOf(component.getName()).filter(peer -> !presence.isPresent(peer)).isPresent()
        && Reports.workingChannels(all).contains(Names.channelOf(component.getName()));
  }

  private static State health(NodeStatus.Builder node) {
    if (hasProblems(node)) {
      return State.FAILING;
    } else if (node.getComponentsCount() == 0 || has(node, ComponentReport.State.STARTING)) {
      return State.STARTING;
    } else if (has(node, ComponentReport.State.DRAINING)) {
      return State.DRAINING;
    }
    return has(node, ComponentReport.State.PAUSED) ? State.PAUSED : State.HEALTHY;
  }

  private static State draining(NodeStatus.Builder node) {
    if (hasProblems(node)) {
      return State.FAILING;
    } else if (has(node, ComponentReport.State.PAUSED)) {
      return State.PAUSED;
    }
    return node.getComponentsCount() == 0 ? State.STOPPED : State.DRAINING;
  }

  private static boolean hasProblems(NodeStatus.Builder node) {
    return node.getComponentsList().stream().anyMatch(Reports::hasProblem);
  }

  private static boolean has(NodeStatus.Builder node, ComponentReport.State state) {
    return node.getComponentsList().stream().anyMatch(part -> part.getState() == state);
  }
}
