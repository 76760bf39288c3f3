package io.tailrace.controller.audit;

import com.google.common.collect.Sets;
import io.tailrace.controller.Parts;
import io.tailrace.controller.placement.Seat;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.audit.Absence;
import io.tailrace.proto.audit.Wait;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.SourcePlan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Which hosts an audit of one topology needs, and what the controller itself knows against them.
 */
final class RollCall {
  private final Parts parts;
  private final TopologyState state;
  private final String topology;
  private final Seating seating;
  private final SortedSet<String> needed = new TreeSet<>();

  RollCall(Parts parts, TopologyState state) {
    this.parts = parts;
    this.state = state;
    topology = state.getName();
    seating = parts.placements().seating(topology);
    Set<String> unasked = Set.copyOf(parts.store().departures().of(topology).getUnaskedList());
    for (String agent : Sets.union(seating.agents(), parts.store().agents())) {
      Assignment assignment = parts.store().assignment(agent);
      if (isSeated(agent)
          || assignment.containsPlanHashes(topology)
          || unasked.contains(agent)
          || !parts.fleet().components(topology, agent).isEmpty()) {
        needed.add(agent);
      }
    }
  }

  Set<String> needed() {
    return needed;
  }

  /** With hosts that have left the topology, which still have their gaps. */
  Set<String> toAsk() {
    Set<String> agents = new TreeSet<>(needed);
    parts.fleet().sessions().forEach(session -> agents.add(session.registration().getAgent()));
    return agents;
  }

  Absence absenceOf(String agent, String cause) {
    Assignment assignment = parts.store().assignment(agent);
    Absence.Builder absence = Absence.newBuilder().setAgent(agent).setCause(cause);
    if (Records.isMuted(assignment)) {
      absence
          .setMuted(true)
          .setMutedBy(assignment.getMute().getAuthor())
          .setMuteReason(assignment.getMute().getReason());
    }
    return absence.build();
  }

  /** What is to be read, and has no source running for it yet. To be asked before the walk. */
  List<Wait> waits() throws IOException {
    List<Wait> waits = new ArrayList<>();
    if (!seating.problem().isEmpty()) {
      waits.add(Wait.newBuilder().setCause(seating.problem()).build());
    } else if (needed.isEmpty() && state.getRevision() != 0) {
      waits.add(Wait.newBuilder().setCause("no host runs the topology").build());
    }
    for (String agent : needed) {
      lagOf(agent)
          .ifPresent(cause -> waits.add(Wait.newBuilder().setAgent(agent).setCause(cause).build()));
    }
    return waits;
  }

  /** Since a host that is muted or has left, and so is not waited for, was last at work. */
  long millisSinceUnseenHandover() {
    long muted =
        needed.stream()
            .filter(parts.presence()::isWrittenOff)
            .mapToLong(agent -> parts.fleet().awayFor(agent).toMillis())
            .min()
            .orElse(Long.MAX_VALUE);
    return Math.max(
        0,
        Math.min(
            muted,
            System.currentTimeMillis()
                - parts.store().departures().of(topology).getLatestMillis()));
  }

  List<String> notes() {
    List<String> notes = new ArrayList<>();
    if (Records.isActive(state.getRollout())) {
      notes.add("a rollout is under way");
    }
    seating
        .groups()
        .forEach(
            (group, members) -> {
              if (members == 0) {
                notes.add("the group " + group + " has no member");
              }
            });
    return notes;
  }

  /** Whether it is to run some node of the topology. */
  boolean isSeated(String agent) {
    return !seating.of(agent).nodes().isEmpty() && !parts.store().assignment(agent).getDrained();
  }

  private Optional<String> lagOf(String agent) throws IOException {
    Assignment assignment = parts.store().assignment(agent);
    Seat seat = seating.of(agent);
    if (!seat.mistake().isEmpty()) {
      return Optional.of(seat.mistake());
    } else if (!isSeated(agent)) {
      // Whatever it still runs is traced, and it is to read nothing else.
      return Optional.empty();
    } else if (!Records.isReached(state, assignment)
        && !sourcesOf(seat, state.getRevision())
            .equals(sourcesOf(seat, Records.followedRevision(state, assignment)))) {
      return Optional.of("the rollout changes its sources, and has not reached it");
    } else if (parts.store().plan(assignment, topology).hash().isEmpty()) {
      return Optional.of("has no plan yet");
    }
    return parts.presence().runsItsPlan(topology, agent)
        ? Optional.empty()
        : Optional.of(
            parts
                .presence()
                .refusal(topology, agent)
                .map(refusal -> "refuses its plan: " + refusal.getCause())
                .orElse("does not run its current plan"));
  }

  private List<Component> sourcesOf(Seat seat, int revision) throws IOException {
    return parts.store().blueprint(topology, revision).getNodesList().stream()
        .filter(node -> seat.nodes().contains(node.getName()))
        .flatMap(node -> node.getSourcesList().stream())
        .map(SourcePlan::getSource)
        .toList();
  }
}
