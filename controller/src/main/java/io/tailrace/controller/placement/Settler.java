package io.tailrace.controller.placement;

import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Records;
import io.tailrace.controller.store.StoredPlan;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.ComponentReport.State;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.NodeBlueprint;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.plan.SourcePlan;
import io.tailrace.topology.model.Listening;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.model.Names;
import io.tailrace.topology.plan.Planner;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Stores what agents' reports have shown: who is ready to receive, and who has nothing left. */
final class Settler {
  private final TopologyState state;
  private final String topology;
  private final ClusterStore store;
  private final Assigner assigner;
  private final Fleet fleet;
  private final Presence presence;
  private final Planner planner;
  private final IdentityHashMap<NodeBlueprint, List<String>> receivers = new IdentityHashMap<>();

  Settler(
      TopologyState state,
      ClusterStore store,
      Assigner assigner,
      Fleet fleet,
      Presence presence,
      Planner planner) {
    this.state = state;
    this.topology = state.getName();
    this.store = store;
    this.assigner = assigner;
    this.fleet = fleet;
    this.presence = presence;
    this.planner = planner;
  }

  void settle(Set<String> agents) {
    for (String agent : agents) {
      Assignment assignment = assigner.get(agent);
      if (!assignment.containsPlacements(topology)) {
        continue;
      }
      Placement placement = Records.placement(assignment, topology);
      noteServing(assignment, placement);
      if (placement.getFormerReceiversCount() > 0 && isSettled(agent)) {
        noteEmptied(agent, placement);
      }
      endRedirects(assignment, placement);
      // During a rollout, an agent without a placement would pass for one that it has not reached.
      if (!Records.isActive(state.getRollout())
          && assignment.getPlanHashesOrDefault(topology, "").isEmpty()
          && (!Records.hasRegistered(assignment)
              || !assignment.containsPlanHashes(topology)
              || (isSettled(agent) && fleet.components(topology, agent).isEmpty()))) {
        assigner.unplace(agent, topology);
      }
    }
  }

  /**
   * While a rollout runs, the senders that it has not reached still need what the agent served
   * before.
   */
  private void noteServing(Assignment assignment, Placement placement) {
    String agent = assignment.getAgent();
    List<String> own = assignment.getDrained() ? List.of() : groupReceivers(agent);
    if (own.equals(placement.getServesList())) {
      return;
    }
    Set<String> serves = new TreeSet<>(placement.getServesList());
    if (!Records.isActive(state.getRollout())) {
      serves.retainAll(own);
    }
    own.stream()
        .filter(source -> !serves.contains(source) && isReady(agent, source))
        .toList()
        .forEach(serves::add);
    assigner.place(agent, topology, next -> next.clearServes().addAllServes(serves));
  }

  private List<String> groupReceivers(String agent) {
    List<String> all = new ArrayList<>();
    planner
        .nodesOf(agent)
        .forEach(node -> all.addAll(receivers.computeIfAbsent(node, Settler::groupReceivers)));
    Collections.sort(all);
    return all;
  }

  private static List<String> groupReceivers(NodeBlueprint node) {
    return node.getSourcesList().stream()
        .map(SourcePlan::getSource)
        .filter(source -> node.hasMatch() && Listening.isReceiver(source))
        .map(Component::getName)
        .toList();
  }

  /** A newcomer that cannot pass events on gets none, unless no other member could do better. */
  private boolean isReady(String agent, String source) {
    List<ComponentReport> components = fleet.components(topology, agent);
    if (!presence.isPresent(agent)
        || components.stream().anyMatch(part -> part.getState() == State.STARTING)
        || components.stream()
            .noneMatch(
                part ->
                    part.getKind() == ComponentReport.Kind.SOURCE
                        && part.getName().equals(source)
                        && part.getState() == State.RUNNING)) {
      return false;
    }
    return isWell(agent)
        || planner.membersOf(Names.nodeOf(source)).stream()
            .noneMatch(
                other ->
                    other.serves().contains(source)
                        && (presence.isExpected(other.name()) || isWell(other.name())));
  }

  private boolean isWell(String agent) {
    List<ComponentReport> components = fleet.components(topology, agent);
    Set<String> working = Reports.workingChannels(components);
    return presence.isPresent(agent)
        && components.stream()
            .filter(part -> part.getState() == State.FAILING)
            .allMatch(part -> working.contains(Names.channelOf(part.getName())));
  }

  private void noteEmptied(String agent, Placement placement) {
    List<ComponentReport> components = fleet.components(topology, agent);
    List<String> owed =
        placement.getFormerReceiversList().stream()
            .filter(
                endpoint ->
                    components.stream()
                        .anyMatch(part -> mayHoldFor(StoredPlan.agentAt(endpoint), part)))
            .toList();
    if (owed.size() < placement.getFormerReceiversCount()) {
      assigner.place(
          agent, topology, next -> next.clearFormerReceivers().addAllFormerReceivers(owed));
    }
  }

  /** One that outlasted its sink would take effect when a sink of that name is next removed. */
  private void endRedirects(Assignment assignment, Placement placement) {
    String agent = assignment.getAgent();
    for (String sink : placement.getRedirectsMap().keySet()) {
      boolean back = Records.isReached(state, assignment) && has(planner.planOrNone(agent), sink);
      boolean emptied =
          isSettled(agent)
              && !has(store.plan(assignment, topology).plan(), sink)
              && fleet.components(topology, agent).stream()
                  .noneMatch(
                      part ->
                          part.getState() == State.DRAINING
                              && Reports.isChannel(part)
                              && part.getName().equals(sink));
      if (back || emptied) {
        assigner.place(agent, topology, next -> next.removeRedirects(sink));
      }
    }
  }

  private boolean isSettled(String agent) {
    return presence.runsItsPlan(topology, agent);
  }

  private static boolean has(Plan plan, String sink) {
    return plan.getChannelsList().stream().anyMatch(channel -> channel.getName().equals(sink));
  }

  private static boolean mayHoldFor(String receiver, ComponentReport component) {
    boolean pinnedToIt =
        component.getPinnedToCount() == 0 || component.getPinnedToList().contains(receiver);
    return (Metric.PINNED_EVENTS.of(component) > 0 && pinnedToIt)
        || (component.getKind() != ComponentReport.Kind.SOURCE
            && component.getState() == State.STARTING)
        || (component.getState() == State.DRAINING && Reports.isHop(component));
  }
}
