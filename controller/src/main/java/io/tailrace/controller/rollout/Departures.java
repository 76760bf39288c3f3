package io.tailrace.controller.rollout;

import io.tailrace.controller.status.Nodes;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.cluster.Leaver;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.health.ComponentReport;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Stops a topology on the agents that left it, senders first: a receiver that stopped sooner would
 * strand what its senders still hold.
 */
final class Departures {
  private final ClusterStore store;
  private final Nodes nodes;
  private final Assigner assigner;

  Departures(ClusterStore store, Nodes nodes, Assigner assigner) {
    this.store = store;
    this.nodes = nodes;
    this.assigner = assigner;
  }

  /** Tells each leaver to stop that nothing is left for. */
  void release(TopologyState state) {
    if (state.getLeaversCount() == 0 || !States.hasReachedLeavers(state)) {
      return;
    }
    Set<String> sending = new HashSet<>();
    for (Placement placement : state.getWanted().getPlacementsList()) {
      if (maySend(nodes.of(state.getName(), placement))) {
        sending.add(placement.getAgent());
      }
    }
    for (Leaver leaver : state.getLeaversList()) {
      if (!nodes.isTold(state.getName(), leaver.getAgent())
          || maySend(nodes.of(state.getName(), leaver))) {
        sending.add(leaver.getAgent());
      }
    }
    for (Leaver leaver : state.getLeaversList()) {
      if (leaver.getSendersList().stream().noneMatch(sending::contains)) {
        assigner.assign(leaver.getAgent(), state.getName(), "");
      }
    }
  }

  /** The leavers that have stopped and drained, or that never ran anything. */
  Set<String> gone(TopologyState state) {
    return state.getLeaversList().stream()
        .filter(
            leaver ->
                hasNeverRun(state, leaver.getAgent())
                    || (!States.isActive(state.getRollout())
                        && nodes.of(state.getName(), leaver).getState()
                            == NodeStatus.State.STOPPED))
        .map(Leaver::getAgent)
        .collect(Collectors.toSet());
  }

  private boolean hasNeverRun(TopologyState state, String agent) {
    return store.assignment(agent).getStateId().isEmpty() && States.hasReachedLeavers(state);
  }

  private boolean maySend(NodeStatus node) {
    if (store.assignment(node.getAgent()).getStateId().isEmpty()) {
      return false;
    }
    return switch (node.getState()) {
      case DOWN, STALE, REFUSED, BEHIND, LEAVING -> true;
      default -> node.getComponentsList().stream().anyMatch(Departures::drainsToAnAgent);
    };
  }

  private static boolean drainsToAnAgent(ComponentReport component) {
    return component.getState() == ComponentReport.State.DRAINING
        && (component.getKind() == ComponentReport.Kind.CHANNEL || Judge.isHop(component));
  }
}
