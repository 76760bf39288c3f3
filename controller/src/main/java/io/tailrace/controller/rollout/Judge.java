package io.tailrace.controller.rollout;

import static io.tailrace.controller.rollout.Verdict.fault;
import static java.util.stream.Collectors.toSet;

import io.tailrace.console.Words;
import io.tailrace.controller.Parts;
import io.tailrace.controller.Patience;
import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.placement.Seat;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Fault.Kind;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.NodeStatus.State;
import io.tailrace.proto.control.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Decides whether the hosts that a rollout has reached are well, at fault, or worth waiting for.
 * Only its timers are lost with a leader, and the next leader waits afresh.
 */
final class Judge {
  private final Parts parts;
  private final Presence presence;
  private final Patience patience;
  private final Timers timers;
  private final TopologyState state;
  private final String topology;
  private final Verdict verdict;
  private final ComponentJudge components;

  Judge(Parts parts, Timers timers, TopologyState state, Verdict verdict) {
    this.parts = parts;
    this.presence = parts.presence();
    this.patience = parts.patience();
    this.timers = timers;
    this.state = state;
    this.topology = state.getName();
    this.verdict = verdict;
    components = new ComponentJudge(parts, timers, state, verdict);
  }

  void judge(Seating seating, Wave wave) {
    timers.nextRound();
    Set<String> groupsHeardFrom = new HashSet<>();
    List<Fault> away = new ArrayList<>();
    seating
        .seats()
        .forEach(
            (agent, seat) -> {
              Assignment assignment = parts.store().assignment(agent);
              if (!Records.isReached(state, assignment)) {
                // The wait runs before an agent's stage too, so that waits in several stages do not
                // add up.
                if (seat.named() && !presence.isPresent(agent)) {
                  timers.hasHeldFor(patience.absent(), "away", agent);
                }
              } else if (!seat.nodes().isEmpty() || assignment.containsPlanHashes(topology)) {
                // First, or a report that came in between would vouch for the old plan's health.
                boolean runsItsPlan = presence.runsItsPlan(topology, agent);
                NodeStatus node = parts.nodes().of(state, agent);
                Optional<Fault> absence = absence(node, assignment);
                if (absence.isPresent()) {
                  awaitReturn(absence.get(), assignment, seat).ifPresent(away::add);
                } else {
                  groupsHeardFrom.addAll(seat.nodes());
                  judgePresent(node, assignment, seat, runsItsPlan);
                }
              }
            });
    for (Fault fault : away) {
      Seat seat = seating.of(fault.getAgent());
      boolean missed = seat.named() || !groupsHeardFrom.containsAll(seat.nodes());
      (missed && !Records.isMuted(parts.store().assignment(fault.getAgent()))
              ? verdict.faults
              : verdict.skipped)
          .add(fault);
    }
    boolean leaderIsReachable = presence.isAnyPresent(seating.agents());
    wave.byGroup(seating).forEach(agents -> blameVanishing(agents, away, leaderIsReachable));
  }

  private Optional<Fault> absence(NodeStatus node, Assignment assignment) {
    String agent = node.getAgent();
    if (assignment.getDrained() && !assignment.containsPlanHashes(topology)) {
      return Optional.empty();
    } else if (node.getState() == State.OUTDATED) {
      return Optional.of(fault(Kind.OUTDATED, agent, "", node.getDetail()));
    }
    String cutOff =
        presence.hasActed(agent) ? "" : parts.fleet().lastReport(agent).getAssignmentProblem();
    return presence
        .absence(agent)
        .or(() -> Optional.of(cutOff).filter(problem -> !problem.isEmpty()))
        .map(cause -> fault(Kind.ABSENT, agent, "", cause));
  }

  /** The fault, once it is no use waiting any longer. */
  private Optional<Fault> awaitReturn(Fault absence, Assignment assignment, Seat seat) {
    String agent = absence.getAgent();
    if (seat.nodes().isEmpty() && !Records.hasRegistered(assignment)) {
      return Optional.empty();
    }
    boolean overdue = timers.hasHeldFor(patience.absent(), "away", agent);
    boolean tried = Records.trial(state, assignment).getWave() > 0;
    boolean worthWaiting = (seat.named() || tried) && !overdue;
    if (absence.getKind() == Kind.ABSENT
        && !Records.isMuted(assignment)
        && (worthWaiting || presence.isExpected(agent))) {
      verdict.holdNextWave(agent, "to connect");
      return Optional.empty();
    }
    return Optional.of(absence);
  }

  /**
   * One host of many may die by chance. Most of those that a group has in a wave do not.
   *
   * @param leaderIsReachable without which it means nothing that a host never came to this leader
   */
  private void blameVanishing(List<String> agents, List<Fault> away, boolean leaderIsReachable) {
    Duration age = Records.age(state.getRollout());
    Set<String> overdue =
        away.stream()
            .filter(fault -> fault.getKind() == Kind.ABSENT)
            .map(Fault::getAgent)
            .collect(toSet());
    List<Fault> vanished = new ArrayList<>();
    for (String agent : agents) {
      if (Records.isMuted(parts.store().assignment(agent))) {
        continue;
      }
      if (parts.fleet().hasRestartedTwice(agent, age)) {
        vanished.add(fault(Kind.FAILING, agent, "", "it keeps restarting since the change"));
      } else if (overdue.contains(agent)
          && (parts.fleet().session(agent).isPresent() || leaderIsReachable)
          && !presence.isPresent(agent)) {
        vanished.add(fault(Kind.ABSENT, agent, "", "it went silent after it was given the change"));
      }
    }
    if (2 * vanished.size() > agents.size() && verdict.wouldUndo(Kind.ABSENT)) {
      verdict.culprits.addAll(vanished);
    }
  }

  private void judgePresent(
      NodeStatus node, Assignment assignment, Seat seat, boolean runsItsPlan) {
    String agent = node.getAgent();
    if (Records.isMuted(assignment)
        || (seat.mistake().isEmpty() && !assignment.containsPlanHashes(topology))) {
      return;
    }
    Optional<Refusal> refusal = presence.refusal(topology, agent);
    if (!seat.mistake().isEmpty()) {
      // Admission has seen every host that there was, so this one has joined since.
      verdict.faults.add(fault(Kind.REFUSED, agent, "", seat.mistake()));
    } else if (refusal.isPresent()) {
      Fault fault =
          fault(Kind.REFUSED, agent, refusal.get().getComponent(), refusal.get().getCause());
      if (seat.nodes().isEmpty() || components.failedBefore(assignment, fault.getComponent())) {
        verdict.faults.add(fault);
      } else {
        verdict.blame(fault);
      }
    } else if (!runsItsPlan) {
      awaitPlan(agent);
    } else if (!seat.nodes().isEmpty() && !assignment.getDrained()) {
      components.judge(node, assignment, seat);
    } else {
      judgeLeaver(node, assignment, seat);
    }
  }

  /**
   * A rollout waits a moment for a drain, since most are over at once, but does not depend on it.
   */
  private void judgeLeaver(NodeStatus node, Assignment assignment, Seat seat) {
    if (!seat.keptFor().isEmpty()
        && !timers.hasHeldFor(patience.absent(), "receiving", node.getAgent())) {
      verdict.holdEnd(node.getAgent(), "to lose its senders");
    }
    if (state.getRollout().getRevision() != 0) {
      components.judgeDrains(node, assignment);
    }
  }

  private void awaitPlan(String agent) {
    if (timers.hasHeldFor(patience.starting(), "behind", agent)) {
      verdict.blame(
          fault(
              Kind.ABSENT,
              agent,
              "",
              "did not take its plan in " + Words.age(patience.starting().toMillis())));
    } else {
      verdict.holdNextWave(agent, "to take its plan");
    }
  }
}
