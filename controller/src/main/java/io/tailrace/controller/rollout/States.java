package io.tailrace.controller.rollout;

import io.tailrace.proto.cluster.Deployment;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Leaver;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.Rollout.Phase;
import io.tailrace.proto.cluster.TopologyState;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/**
 * The transitions of a topology's state. Each result is stored before anything acts on it.
 *
 * <pre>
 * begin -> ROLLING_OUT -> each stage, then the leavers -> SUCCEEDED or UNHEALTHY
 *               `-> ROLLING_BACK -> each stage, then the leavers -> ROLLED_BACK
 * </pre>
 */
final class States {
  private States() {}

  static boolean isActive(Rollout rollout) {
    return rollout.getPhase() == Phase.ROLLING_OUT || rollout.getPhase() == Phase.ROLLING_BACK;
  }

  static boolean hasReached(TopologyState state, Placement placement) {
    return !isActive(state.getRollout()) || placement.getStage() <= state.getRollout().getStage();
  }

  static boolean hasReachedLeavers(TopologyState state) {
    return !isActive(state.getRollout())
        || state.getWanted().getPlacementsList().stream()
            .allMatch(placement -> placement.getStage() < state.getRollout().getStage());
  }

  /**
   * Starts a rollout.
   *
   * @param wanted of revision 0 to delete the topology
   * @param strays agents that run the topology without this cluster's say
   */
  static TopologyState begin(
      TopologyState state, Deployment wanted, List<String> strays, List<Fault> earlierFaults) {
    Rollout rollout =
        Rollout.newBuilder()
            .setId(state.getRollout().getId() + 1)
            .setRevision(wanted.getRevision())
            .setEarlierRevision(state.getWanted().getRevision())
            .setPhase(Phase.ROLLING_OUT)
            .setStartedMillis(System.currentTimeMillis())
            .addAllEarlierFaults(earlierFaults)
            .addAllAdopted(strays)
            .build();
    TopologyState.Builder next =
        state.toBuilder().setRollout(rollout).setFallback(state.getWanted());
    // Nothing says who sends to a stray, so it waits for all that the topology has.
    List<String> placed = List.copyOf(agents(wanted));
    for (String stray : strays) {
      next.addLeaversBuilder().setAgent(stray).addAllSenders(placed).setRollout(rollout.getId());
    }
    next.setLastRevision(Math.max(state.getLastRevision(), wanted.getRevision()));
    return moveTo(next, wanted);
  }

  static TopologyState nextStage(TopologyState state) {
    TopologyState.Builder next = state.toBuilder();
    next.getRolloutBuilder().setStage(state.getRollout().getStage() + 1);
    return next.build();
  }

  static TopologyState rollBack(TopologyState state, List<Fault> faults) {
    TopologyState.Builder next = state.toBuilder().clearFallback();
    next.getRolloutBuilder().setPhase(Phase.ROLLING_BACK).setStage(0).addAllFaults(faults);
    return withoutLeavers(
        moveTo(next, state.getFallback()), Set.copyOf(state.getRollout().getAdoptedList()));
  }

  static TopologyState finish(TopologyState state, List<Fault> faults) {
    TopologyState.Builder next = state.toBuilder().clearFallback();
    Rollout.Builder rollout = next.getRolloutBuilder().clearEarlierFaults().clearAdopted();
    if (rollout.getPhase() == Phase.ROLLING_BACK) {
      rollout.setPhase(Phase.ROLLED_BACK);
      for (Fault fault : faults) {
        rollout.addFaults(fault.toBuilder().setCause("in the rollback: " + fault.getCause()));
      }
    } else {
      rollout.setPhase(faults.isEmpty() ? Phase.SUCCEEDED : Phase.UNHEALTHY).addAllFaults(faults);
    }
    return next.build();
  }

  static TopologyState withoutLeavers(TopologyState state, Set<String> gone) {
    return state.toBuilder()
        .clearLeavers()
        .addAllLeavers(
            state.getLeaversList().stream()
                .filter(leaver -> !gone.contains(leaver.getAgent()))
                .toList())
        .build();
  }

  /**
   * Makes a deletion answer for every leaver, those of earlier rollouts too.
   *
   * @param now whether they stop whatever their senders still hold
   */
  static TopologyState withAllLeaving(TopologyState state, boolean now) {
    TopologyState.Builder next = state.toBuilder();
    for (Leaver.Builder leaver : next.getLeaversBuilderList()) {
      leaver.setRollout(state.getRollout().getId());
      if (now) {
        leaver.clearSenders();
      }
    }
    return next.build();
  }

  static Set<String> agents(Deployment deployment) {
    return deployment.getPlacementsList().stream()
        .map(Placement::getAgent)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static TopologyState moveTo(TopologyState.Builder state, Deployment wanted) {
    for (Placement old : state.getWanted().getPlacementsList()) {
      state
          .addLeaversBuilder()
          .setAgent(old.getAgent())
          .addAllSenders(old.getSendersList())
          .setRollout(state.getRollout().getId());
    }
    if (wanted.getRevision() == 0) {
      state.clearWanted();
    } else {
      state.setWanted(wanted);
    }
    return withoutLeavers(state.build(), agents(wanted));
  }
}
