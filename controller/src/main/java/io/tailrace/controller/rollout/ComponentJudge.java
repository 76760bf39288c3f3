package io.tailrace.controller.rollout;

import static io.tailrace.controller.rollout.Verdict.fault;

import io.tailrace.console.Backlogs;
import io.tailrace.console.Words;
import io.tailrace.controller.Parts;
import io.tailrace.controller.Patience;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.placement.Seat;
import io.tailrace.controller.store.Records;
import io.tailrace.controller.store.StoredPlan;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Fault.Kind;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.ComponentReport.State;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.model.Names;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Judges the components of a host that runs the plan which a rollout gave it. */
final class ComponentJudge {
  private final Parts parts;
  private final Patience patience;
  private final Timers timers;
  private final TopologyState state;
  private final Verdict verdict;

  ComponentJudge(Parts parts, Timers timers, TopologyState state, Verdict verdict) {
    this.parts = parts;
    this.patience = parts.patience();
    this.timers = timers;
    this.state = state;
    this.verdict = verdict;
  }

  /** Each age is by one clock, so the agent's and the controller's need not agree. */
  static boolean predates(Rollout rollout, NodeStatus node, ComponentReport component) {
    long now = node.getReportTimeMillis() + node.getReportAgeMillis();
    long rolloutAge = Records.age(rollout).toMillis();
    return component.getProblemsList().stream()
        .anyMatch(problem -> now - problem.getSinceMillis() > rolloutAge);
  }

  boolean failedBefore(Assignment assignment, String component) {
    return Records.trial(state, assignment)
        .getFailedBeforeList()
        .contains(Names.channelOf(component));
  }

  void judge(NodeStatus node, Assignment assignment, Seat seat) {
    Set<String> working = Reports.workingChannels(node.getComponentsList());
    for (ComponentReport component : node.getComponentsList()) {
      if (component.getState() == State.DRAINING || isOneOfSeveral(component, working)) {
        continue;
      }
      if (!Reports.hasProblem(component) && component.getState() == State.STARTING) {
        awaitStart(node.getAgent(), component);
      } else if (Reports.hasProblem(component)
          && !waitsForAnother(assignment, component)
          && !awaitsLaterStage(seat, component)) {
        awaitRecovery(node, assignment, component);
      }
    }
    judgeDrains(node, assignment);
    judgeSetAside(node);
  }

  /** A removed component that fails is never a culprit: the revision no longer has it. */
  void judgeDrains(NodeStatus node, Assignment assignment) {
    String agent = node.getAgent();
    for (ComponentReport component : node.getComponentsList()) {
      String name = component.getName();
      if (component.getState() != State.DRAINING || waitsForAnother(assignment, component)) {
        continue;
      }
      // Removal restarts a component, so the problem that it had takes a moment to show again.
      boolean doubtful =
          failedBefore(assignment, name)
              || Records.placement(assignment, state.getName()).containsRedirects(name)
              || state.getRollout().getFaultsList().stream()
                  .anyMatch(
                      fault -> fault.getAgent().equals(agent) && fault.getComponent().equals(name));
      if (!doubtful && !Backlogs.isStuck(component)) {
        continue;
      }
      if (!timers.hasHeldFor(patience.failing(), "draining", agent, id(component))) {
        verdict.holdEnd(agent, "to drain " + name);
      } else if (Backlogs.isStuck(component)) {
        verdict.faults.add(
            fault(
                Kind.FAILING,
                agent,
                name,
                Backlogs.wayOut(component) + ". Cause: " + Reports.problem(component)));
      }
    }
  }

  private void awaitStart(String agent, ComponentReport component) {
    // One that is restarted after each failure is still failing.
    timers.keep("failing", agent, id(component));
    if (timers.hasHeldFor(patience.starting(), "starting", agent, id(component))) {
      verdict.blame(
          fault(
              Kind.FAILING,
              agent,
              component.getName(),
              "did not start in " + Words.age(patience.starting().toMillis())));
    } else {
      verdict.holdNextWave(agent, "to start " + component.getName());
    }
  }

  private void awaitRecovery(NodeStatus node, Assignment assignment, ComponentReport component) {
    String agent = node.getAgent();
    String name = component.getName();
    boolean old = failedBefore(assignment, name) || predates(state.getRollout(), node, component);
    if (old && state.getRollout().getPhase() == Rollout.Phase.ROLLING_BACK) {
      return;
    }
    timers.keep("starting", agent, id(component));
    Fault fault = fault(Kind.FAILING, agent, name, Reports.problem(component));
    if (timers.hasHeldFor(patience.failing(), "failing", agent, id(component))) {
      if (old) {
        verdict.faults.add(fault);
      } else {
        verdict.blame(fault);
      }
    } else if (!old && verdict.wouldUndo(Kind.FAILING)) {
      verdict.holdNextWave(agent, "to recover: " + name + ": " + fault.getCause());
    } else {
      verdict.holdEnd(agent, "to recover: " + name + ": " + fault.getCause());
    }
  }

  /** Such a sink looks well, and stores nothing. */
  private void judgeSetAside(NodeStatus node) {
    Duration age = Records.age(state.getRollout());
    if (state.getRollout().getPhase() != Rollout.Phase.ROLLING_OUT
        || !parts.fleet().activity(node.getAgent()).beganSettingAside(state.getName(), age)) {
      return;
    }
    node.getComponentsList().stream()
        .filter(
            component ->
                component.getState() != State.DRAINING && Metric.EVENTS_SET_ASIDE.of(component) > 0)
        .forEach(
            component -> {
              String cause =
                  component.getNoticesCount() == 0
                      ? "events were set aside"
                      : component.getNotices(0).getMessage();
              verdict.blame(fault(Kind.FAILING, node.getAgent(), component.getName(), cause));
            });
  }

  /** What counts is that events are delivered, not by which of a sink's receivers. */
  private static boolean isOneOfSeveral(ComponentReport component, Set<String> working) {
    return component.getKind() == ComponentReport.Kind.SINK
        && !Reports.isChannel(component)
        && working.contains(Names.channelOf(component.getName()));
  }

  /**
   * A sender cannot help it that its receiver is away, which is named already, or has not had its
   * turn.
   */
  private boolean waitsForAnother(Assignment assignment, ComponentReport component) {
    if (!Reports.isHop(component)) {
      return false;
    }
    StoredPlan plan = parts.store().plan(assignment, state.getName());
    Optional<String> peer = plan.peerOf(component.getName());
    boolean anyReceiver =
        component.getState() == State.DRAINING || Metric.PINNED_EVENTS.of(component) > 0;
    Stream<String> receivers =
        anyReceiver
            ? Stream.concat(
                    plan.endpoints().stream(),
                    Records.placement(assignment, state.getName())
                        .getFormerReceiversList()
                        .stream())
                .map(StoredPlan::agentAt)
            : peer.stream();
    return receivers.anyMatch(this::isUnavailable);
  }

  /**
   * A host of several nodes changes with the first, before the receivers of its others are ready.
   */
  private boolean awaitsLaterStage(Seat seat, ComponentReport component) {
    return Reports.isHop(component)
        && !Names.nodeOf(component.getName()).equals(seat.firstNode())
        && parts.placements().seating(state.getName()).agents().stream()
            .anyMatch(agent -> !Records.isReached(state, parts.store().assignment(agent)));
  }

  private boolean isUnavailable(String receiver) {
    Assignment assignment = parts.store().assignment(receiver);
    boolean leaving = parts.placements().seating(state.getName()).of(receiver).nodes().isEmpty();
    return !parts.presence().isPresent(receiver)
        || (!leaving && !Records.isReached(state, assignment))
        || !parts.presence().runsItsPlan(state.getName(), receiver);
  }

  private static String id(ComponentReport component) {
    return component.getKind() + " " + component.getName();
  }
}
