package io.tailrace.controller.store;

import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.cluster.Trial;
import java.time.Duration;

/** What follows from stored records alone. */
public final class Records {
  private Records() {}

  public static boolean isActive(Rollout rollout) {
    return rollout.getPhase() == Rollout.Phase.ROLLING_OUT
        || rollout.getPhase() == Rollout.Phase.ROLLING_BACK;
  }

  public static Duration age(Rollout rollout) {
    return Duration.ofMillis(System.currentTimeMillis() - rollout.getStartedMillis());
  }

  /** The revision that agents are leaving, or the current one if none is. */
  public static int departedRevision(TopologyState state) {
    Rollout rollout = state.getRollout();
    return switch (rollout.getPhase()) {
      case ROLLING_OUT -> rollout.getEarlierRevision();
      case ROLLING_BACK -> rollout.getRevision();
      default -> state.getRevision();
    };
  }

  /**
   * The one that the agent's plan is made from. A host that joins during a rollout waits its turn.
   */
  public static int followedRevision(TopologyState state, Assignment assignment) {
    Placement placement = assignment.getPlacementsMap().get(state.getName());
    if (placement != null && isActive(state.getRollout())) {
      return placement.getRevision();
    }
    return state.getRollout().getPhase() == Rollout.Phase.ROLLING_OUT
        ? departedRevision(state)
        : state.getRevision();
  }

  public static boolean isReached(TopologyState state, Assignment assignment) {
    return followedRevision(state, assignment) == state.getRevision();
  }

  public static Placement placement(Assignment assignment, String topology) {
    return assignment.getPlacementsOrDefault(topology, Placement.getDefaultInstance());
  }

  /** Empty but for the rollout that is under way or was last. */
  public static Trial trial(TopologyState state, Assignment assignment) {
    Trial trial = placement(assignment, state.getName()).getTrial();
    return trial.getRollout() == state.getRollout().getId() ? trial : Trial.getDefaultInstance();
  }

  /** False for an agent that a topology names, and that has never connected. */
  public static boolean hasRegistered(Assignment assignment) {
    return !assignment.getStateId().isEmpty();
  }

  public static boolean isMuted(Assignment assignment) {
    return assignment.hasMute()
        && assignment.getMute().getUntilMillis() > System.currentTimeMillis();
  }
}
