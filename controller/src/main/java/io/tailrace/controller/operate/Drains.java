package io.tailrace.controller.operate;

import io.tailrace.console.Words;
import io.tailrace.controller.Parts;
import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Lookup;
import io.tailrace.controller.store.Records;
import io.tailrace.controller.store.StoredPlan;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.Completion;
import io.tailrace.proto.control.DrainRequest;
import io.tailrace.proto.control.NodeStatus;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Takes a host out of service, and says when it holds nothing. For the leader's thread. */
public final class Drains {
  private static final int MOST_NAMES = 5;

  private final Parts parts;
  private final ClusterStore store;
  private final Presence presence;

  public Drains(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.presence = parts.presence();
  }

  public Completion start(DrainRequest request) throws IOException {
    String agent = Lookup.agent(store, request.getAgent()).getAgent();
    parts.assigner().change(agent, next -> next.setDrained(request.getDrained()));
    parts.placements().update();
    return progress(request);
  }

  public Completion progress(DrainRequest request) {
    Assignment assignment = Lookup.agent(store, request.getAgent());
    String agent = assignment.getAgent();
    Completion.Builder completion = Completion.newBuilder();
    if (assignment.getDrained() != request.getDrained()) {
      return completion
          .setObstacle(
              "%s was %s meanwhile"
                  .formatted(agent, request.getDrained() ? "undrained" : "drained"))
          .build();
    }
    for (TopologyState state : store.topologies()) {
      if (request.getDrained()) {
        awaitLeaving(state, assignment, completion);
      } else if (assignment.containsPlanHashes(state.getName())) {
        awaitReturn(state, assignment, completion);
      }
    }
    for (String topology : parts.fleet().lastReport(agent).getPlanHashesMap().keySet()) {
      if (request.getDrained()
          && !assignment.containsPlanHashes(topology)
          && presence.hasActed(agent)) {
        completion.setObstacle(
            "%s runs %s from before this cluster; apply that topology, or delete it"
                .formatted(agent, topology));
      }
    }
    // One that has emptied all and is then switched off stays drained.
    boolean emptied = request.getDrained() && completion.getWaitingForCount() == 0;
    if (!emptied && !presence.isExpected(agent)) {
      presence
          .absence(agent)
          .ifPresent(why -> completion.setObstacle(why + "; it goes on when the agent is back"));
    }
    return Completions.of(completion);
  }

  private void awaitLeaving(
      TopologyState state, Assignment assignment, Completion.Builder completion) {
    String topology = state.getName();
    String agent = assignment.getAgent();
    Seating seating = parts.placements().seating(topology);
    List<String> senders = seating.of(agent).keptFor();
    senders.forEach(
        sender -> completion.addWaitingFor(sender + " to move away" + whyStill(topology, sender)));
    NodeStatus node = parts.nodes().of(state, agent);
    if (senders.isEmpty()) {
      node.getComponentsList().stream()
          .filter(Reports::isChannel)
          .forEach(
              sink ->
                  completion.addWaitingFor(
                      sink.getName()
                          + " to drain"
                          + Completions.detail(sink, node.getComponentsList())));
    }
    boolean settled =
        !assignment.containsPlanHashes(topology)
            || (store.plan(assignment, topology).hash().isEmpty()
                && presence.runsItsPlan(topology, agent));
    if (completion.getWaitingForCount() == 0 && (!settled || node.getComponentsCount() > 0)) {
      completion.addWaitingFor(
          "%s to stop %s%s"
              .formatted(
                  agent, topology, node.getDetail().isEmpty() ? "" : ": " + node.getDetail()));
    }
    noteSenders(topology, agent, seating, completion);
  }

  private void noteSenders(
      String topology, String agent, Seating seating, Completion.Builder completion) {
    List<String> writtenOff = new ArrayList<>();
    List<String> unrouted = new ArrayList<>();
    Set<String> nodes = Set.copyOf(seating.of(agent).nodes());
    for (String sender : seating.agents()) {
      Assignment other = store.assignment(sender);
      if (presence.isWrittenOff(sender)
          && Records.placement(other, topology).getFormerReceiversList().stream()
              .map(StoredPlan::agentAt)
              .anyMatch(agent::equals)) {
        writtenOff.add(sender);
      }
      if (store.plan(other, topology).plan().getChannelsList().stream()
          .anyMatch(
              channel ->
                  nodes.stream()
                      .anyMatch(node -> channel.getUnrouted().contains(" " + node + ".")))) {
        unrouted.add(sender);
      }
    }
    if (!writtenOff.isEmpty()) {
      completion.addNotes(
          "Muted and away, and so not waited for: %s. What was in doubt there will wait for %s, or for 'ctl release %s'."
              .formatted(Words.some(writtenOff, MOST_NAMES), agent, agent));
    }
    if (!unrouted.isEmpty()) {
      completion.addNotes(
          "No other receiver is left for %s; events wait in the journals there."
              .formatted(Words.some(unrouted, MOST_NAMES)));
    }
  }

  private String whyStill(String topology, String sender) {
    return presence
        .absence(sender)
        .map(why -> ": " + why + " ('ctl agents mute " + sender + "' goes on without it)")
        .or(() -> presence.refusal(topology, sender).map(refusal -> ": " + refusal.getCause()))
        .or(
            () ->
                parts.fleet().components(topology, sender).stream()
                    .filter(Reports::hasProblem)
                    .findFirst()
                    .map(part -> ": " + Reports.problem(part)))
        .orElse("");
  }

  private void awaitReturn(
      TopologyState state, Assignment assignment, Completion.Builder completion) {
    NodeStatus node = parts.nodes().of(state, assignment.getAgent());
    switch (node.getState()) {
      case REFUSED, OUTDATED -> completion.setObstacle(node.getDetail());
      case FAILING -> completion.addNotes(assignment.getAgent() + " is failing; see 'ctl status'.");
      case DOWN, STALE, STARTING ->
          completion.addWaitingFor(assignment.getAgent() + " to start " + state.getName());
      default -> {
        if (!presence.runsItsPlan(state.getName(), assignment.getAgent())) {
          completion.addWaitingFor(assignment.getAgent() + " to start " + state.getName());
        }
      }
    }
  }
}
