package io.tailrace.controller.rollout;

import com.google.common.base.Ascii;
import io.tailrace.console.Backlogs;
import io.tailrace.console.Words;
import io.tailrace.controller.Patience;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.status.Nodes;
import io.tailrace.proto.cluster.Deployment;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Fault.Kind;
import io.tailrace.proto.cluster.Leaver;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.NodeStatus.State;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.Condition;
import io.tailrace.topology.component.AvroSinkType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Decides whether the nodes that a rollout has reached are well, at fault, or worth waiting for.
 * Only its timers are lost with a leader, and the next leader waits afresh.
 */
final class Judge {
  /** So that a fault on every host still fits in the topology's znode. */
  private static final int MOST_FAULTS = 100;

  private static final int MOST_CAUSE_CHARACTERS = 1000;

  /**
   * What one look found.
   *
   * @param culprits the faults for which the revision must be rolled back
   */
  record Verdict(boolean waiting, List<Fault> faults, List<Fault> culprits) {}

  private final Fleet fleet;
  private final Nodes nodes;
  private final Patience patience;
  private final Timers timers = new Timers();
  private final List<Fault> faults = new ArrayList<>();
  private final List<Fault> culprits = new ArrayList<>();
  private boolean waiting;

  Judge(Fleet fleet, Nodes nodes, Patience patience) {
    this.fleet = fleet;
    this.nodes = nodes;
    this.patience = patience;
  }

  /** What is wrong now, without causes. */
  static List<Fault> earlierFaults(TopologyState state, Nodes nodes) {
    List<Fault> found = new ArrayList<>();
    for (Placement placement : state.getWanted().getPlacementsList()) {
      String agent = placement.getAgent();
      nodes
          .refusal(state.getName(), agent)
          .ifPresent(refusal -> found.add(fault(Kind.REFUSED, agent, refusal.getComponent(), "")));
      for (ComponentReport component : nodes.of(state.getName(), placement).getComponentsList()) {
        if (component.getState() == ComponentReport.State.FAILING || Backlogs.isStuck(component)) {
          found.add(fault(Kind.FAILING, agent, component.getName(), ""));
        }
      }
    }
    return found;
  }

  static boolean isHop(ComponentReport component) {
    return component.getKind() == ComponentReport.Kind.SINK
        && component.getType().equals(AvroSinkType.TYPE.name());
  }

  Verdict judge(TopologyState state) {
    timers.nextRound();
    faults.clear();
    culprits.clear();
    waiting = false;
    Set<String> cutOff = new HashSet<>();
    // Downstream first, so that a sender's receivers have been looked at before it.
    for (Placement placement : state.getWanted().getPlacementsList()) {
      String agent = placement.getAgent();
      NodeStatus node = nodes.of(state.getName(), placement);
      boolean done = node.getState() != State.BEHIND && nodes.hasActed(agent);
      if (isAway(agent, done, States.hasReached(state, placement))) {
        cutOff.addAll(placement.getSendersList());
      } else if (States.hasReached(state, placement)) {
        judgeNode(state, node, done, cutOff.contains(agent));
      }
    }
    for (Leaver leaver : state.getLeaversList()) {
      boolean reached = States.hasReachedLeavers(state);
      if (leaver.getRollout() == state.getRollout().getId()
          && !isAway(leaver.getAgent(), nodes.hasActed(leaver.getAgent()), reached)
          && reached) {
        judgeLeaver(state.getName(), leaver);
      }
      if (reached && state.getRollout().getRevision() != 0) {
        judgeDrains(state, leaver);
      }
    }
    return new Verdict(waiting, first(faults), first(culprits));
  }

  /** The wait runs before the agent's stage too, so that waits in several stages do not add up. */
  private boolean isAway(String agent, boolean done, boolean reached) {
    Optional<String> absence = nodes.absence(agent);
    if (absence.isEmpty() && !done) {
      absence =
          fleet
              .liveReport(agent)
              .map(AgentReport::getAssignmentProblem)
              .filter(problem -> !problem.isEmpty());
    }
    if (absence.isEmpty()) {
      return false;
    }
    boolean overdue = timers.hasHeldFor(patience.absent(), "away", agent);
    if (reached && overdue) {
      faults.add(fault(Kind.ABSENT, agent, "", absence.get()));
    }
    waiting |= reached && !overdue;
    return true;
  }

  private void judgeNode(TopologyState state, NodeStatus node, boolean done, boolean cutOff) {
    String agent = node.getAgent();
    if (node.getState() == State.REFUSED) {
      refusal(state.getName(), agent).ifPresent(fault -> blame(state, fault, false));
    } else if (!done || node.getComponentsCount() == 0) {
      awaitPlan(agent);
    } else {
      Rollout rollout = state.getRollout();
      for (ComponentReport component : node.getComponentsList()) {
        // A sender cannot help it that its receiver is away, which is named already.
        boolean excused = cutOff && isHop(component);
        boolean asBefore =
            rollout.getPhase() == Rollout.Phase.ROLLING_BACK
                && rollout
                    .getEarlierFaultsList()
                    .contains(fault(Kind.FAILING, agent, component.getName(), ""));
        if (!excused && component.getState() == ComponentReport.State.DRAINING) {
          judgeDrain(rollout, agent, component);
        } else if (!excused && !asBefore) {
          judgeComponent(state, node, component);
        }
      }
    }
  }

  private void judgeComponent(TopologyState state, NodeStatus node, ComponentReport component) {
    String agent = node.getAgent();
    String name = component.getName();
    String id = component.getKind() + " " + name;
    if (component.getState() == ComponentReport.State.FAILING) {
      timers.keep("starting", agent, id);
      if (timers.hasHeldFor(patience.failing(), "failing", agent, id)) {
        Condition problem =
            component.getProblemsList().stream().findFirst().orElse(Condition.getDefaultInstance());
        // Each age is by one clock, so the two clocks need not agree.
        long problemAge = node.getReportTimeMillis() - problem.getSinceMillis();
        boolean old =
            problemAge > System.currentTimeMillis() - state.getRollout().getStartedMillis();
        blame(state, fault(Kind.FAILING, agent, name, problem.getMessage()), old);
      } else {
        waiting = true;
      }
    } else if (component.getState() == ComponentReport.State.STARTING) {
      // One that is restarted after each failure is still failing.
      timers.keep("failing", agent, id);
      if (timers.hasHeldFor(patience.starting(), "starting", agent, id)) {
        blame(
            state,
            fault(Kind.FAILING, agent, name, "did not start in " + age(patience.starting())),
            false);
      } else {
        waiting = true;
      }
    }
  }

  /** A removed component that fails is never a culprit: the revision no longer has it. */
  private void judgeDrain(Rollout rollout, String agent, ComponentReport component) {
    String name = component.getName();
    // Removal restarts a component, so the problem that it had takes a moment to show again.
    boolean failedBefore =
        Stream.concat(rollout.getFaultsList().stream(), rollout.getEarlierFaultsList().stream())
            .anyMatch(fault -> fault.getAgent().equals(agent) && fault.getComponent().equals(name));
    if (!failedBefore && !Backlogs.isStuck(component)) {
      return;
    }
    if (!timers.hasHeldFor(
        patience.failing(), "draining", agent, component.getKind() + " " + name)) {
      waiting = true;
    } else if (Backlogs.isStuck(component)) {
      String cause =
          Backlogs.wayOut(component) + ". Cause: " + component.getProblems(0).getMessage();
      faults.add(fault(Kind.FAILING, agent, name, cause));
    }
  }

  private void judgeDrains(TopologyState state, Leaver leaver) {
    if (nodes.absence(leaver.getAgent()).isEmpty()) {
      nodes.of(state.getName(), leaver).getComponentsList().stream()
          .filter(component -> component.getState() == ComponentReport.State.DRAINING)
          .forEach(component -> judgeDrain(state.getRollout(), leaver.getAgent(), component));
    }
  }

  /**
   * A rollout waits a moment for a drain, since most are over at once, but does not depend on it.
   */
  private void judgeLeaver(String topology, Leaver leaver) {
    String agent = leaver.getAgent();
    State state = nodes.of(topology, leaver).getState();
    if (state == State.REFUSED) {
      refusal(topology, agent).ifPresent(faults::add);
    } else if (!nodes.isTold(topology, agent)) {
      waiting |= !timers.hasHeldFor(patience.absent(), "receiving", agent);
    } else if (state == State.LEAVING) {
      awaitPlan(agent);
    }
  }

  private void awaitPlan(String agent) {
    if (timers.hasHeldFor(patience.starting(), "behind", agent)) {
      faults.add(
          fault(Kind.ABSENT, agent, "", "did not take its plan in " + age(patience.starting())));
    } else {
      waiting = true;
    }
  }

  private void blame(TopologyState state, Fault fault, boolean olderThanRollout) {
    faults.add(fault);
    Rollout rollout = state.getRollout();
    boolean isChange =
        rollout.getPhase() == Rollout.Phase.ROLLING_OUT
            && rollout.getRevision() != rollout.getEarlierRevision();
    boolean isNew =
        !olderThanRollout
            && !rollout.getEarlierFaultsList().contains(fault.toBuilder().clearCause().build());
    if (isChange && isNew && (fault.getKind() == Kind.REFUSED || hasOtherPlansToGoBackTo(state))) {
      culprits.add(fault);
    }
  }

  /** Neither withdrawing a first revision nor going back to the same plans mends a failure. */
  private static boolean hasOtherPlansToGoBackTo(TopologyState state) {
    return state.getRollout().getEarlierRevision() != 0
        && !planHashes(state.getFallback()).containsAll(planHashes(state.getWanted()));
  }

  private static Set<String> planHashes(Deployment deployment) {
    return deployment.getPlacementsList().stream()
        .map(placement -> placement.getAgent() + " " + placement.getPlanHash())
        .collect(Collectors.toSet());
  }

  private Optional<Fault> refusal(String topology, String agent) {
    return nodes
        .refusal(topology, agent)
        .map(refusal -> fault(Kind.REFUSED, agent, refusal.getComponent(), refusal.getCause()));
  }

  private static Fault fault(Kind kind, String agent, String component, String cause) {
    return Fault.newBuilder()
        .setKind(kind)
        .setAgent(agent)
        .setComponent(component)
        .setCause(Ascii.truncate(cause, MOST_CAUSE_CHARACTERS, "..."))
        .build();
  }

  private static List<Fault> first(List<Fault> found) {
    return found.stream().limit(MOST_FAULTS).toList();
  }

  private static String age(Duration duration) {
    return Words.age(duration.toMillis());
  }
}
