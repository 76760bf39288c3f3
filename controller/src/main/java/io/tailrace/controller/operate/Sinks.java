package io.tailrace.controller.operate;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.console.Backlogs;
import io.tailrace.console.Words;
import io.tailrace.controller.Parts;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.placement.Pauses;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Lookup;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.Completion;
import io.tailrace.proto.control.PauseRequest;
import io.tailrace.proto.control.RedirectRequest;
import io.tailrace.proto.control.Refusal;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.ComponentReport.State;
import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.model.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Pauses sinks, and redirects those that were removed. For the leader's thread. */
public final class Sinks {
  private static final int MOST_NAMES = 5;

  private final Parts parts;
  private final ClusterStore store;
  private final Presence presence;

  public Sinks(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.presence = parts.presence();
  }

  public Completion pause(PauseRequest request) throws IOException {
    TopologyState state = topologyWith(request.getTopology(), request.getSink());
    Set<String> paused = new TreeSet<>(state.getPausedSinksList());
    if (request.getPaused()
        ? paused.add(request.getSink())
        : paused.removeAll(Pauses.withAliases(List.of(request.getSink()), state, store))) {
      store.put(state.toBuilder().clearPausedSinks().addAllPausedSinks(paused).build());
      parts.placements().update();
    }
    return pauseProgress(state.getName(), request);
  }

  public Completion pauseProgress(PauseRequest request) throws IOException {
    return pauseProgress(topologyWith(request.getTopology(), request.getSink()).getName(), request);
  }

  public Completion redirect(RedirectRequest request) throws IOException {
    TopologyState state = topologyWith(request.getTopology(), request.getSink());
    String topology = state.getName();
    if (!request.getTo().isEmpty() && !plannedSinks(state).contains(request.getTo())) {
      throw Refusals.notFound("sink", request.getTo(), plannedSinks(state));
    }
    Map<String, ComponentReport> holders = holders(topology, request);
    if (holders.isEmpty()) {
      throw Refusals.notNow(
          "no agent%s is known to be draining %s; only a sink that was removed can be redirected or discarded"
              .formatted(
                  request.getAgent().isEmpty() ? "" : " named " + quoted(request.getAgent()),
                  request.getSink()));
    }
    int revision = state.getRevision();
    for (String agent : holders.keySet()) {
      boolean placed = store.assignment(agent).containsPlacements(topology);
      parts
          .assigner()
          .place(
              agent,
              topology,
              placement ->
                  placement
                      .setRevision(placed ? placement.getRevision() : revision)
                      .putRedirects(request.getSink(), request.getTo()));
    }
    parts.placements().update();
    long events =
        holders.values().stream()
            .mapToLong(sink -> Backlogs.events(sink) + Metric.PINNED_EVENTS.of(sink))
            .sum();
    return redirectProgress(request).toBuilder()
        .addNotes(
            "%s held %s on %s."
                .formatted(
                    request.getSink(),
                    Words.count(events, "event"),
                    Words.some(holders.keySet(), MOST_NAMES)))
        .build();
  }

  public Completion redirectProgress(RedirectRequest request) {
    Completion.Builder completion = Completion.newBuilder();
    for (TopologyState state : Lookup.namedOrAll(store, request.getTopology())) {
      String topology = state.getName();
      for (String agent : parts.placements().seating(topology).agents()) {
        boolean meant = request.getAgent().isEmpty() || request.getAgent().equals(agent);
        if (meant
            && Records.placement(store.assignment(agent), topology)
                .containsRedirects(request.getSink())) {
          List<ComponentReport> all = parts.fleet().components(topology, agent);
          String detail =
              find(all, request.getSink()).map(sink -> Completions.detail(sink, all)).orElse("");
          completion.addWaitingFor(agent + " to drain" + detail);
          presence
              .refusal(topology, agent)
              .ifPresent(refusal -> completion.setObstacle(agent + ": " + refusal.getCause()));
        }
      }
    }
    return Completions.of(completion);
  }

  private Completion pauseProgress(String topology, PauseRequest request) throws IOException {
    Completion.Builder completion = Completion.newBuilder();
    TopologyState state = store.topology(topology);
    if (Pauses.of(state, store).contains(request.getSink()) != request.getPaused()) {
      return completion
          .setObstacle(
              "%s was %s meanwhile"
                  .formatted(request.getSink(), request.getPaused() ? "resumed" : "paused"))
          .build();
    }
    Set<String> away = new TreeSet<>();
    for (String sink : Pauses.withAliases(List.of(request.getSink()), state, store)) {
      for (String agent : parts.placements().seating(topology).agents()) {
        Optional<String> awaited = pauseAwaits(topology, agent, sink, request.getPaused());
        if (presence.isPresent(agent) || presence.isExpected(agent)) {
          awaited.ifPresent(what -> completion.addWaitingFor(agent + what));
        } else if (awaited.isPresent()) {
          away.add(agent);
        }
      }
    }
    String unknown =
        "Not connected, and so not known to have followed: " + Words.some(away, MOST_NAMES) + ".";
    // Such a host may be cut off from the controller alone, and still be writing.
    if (request.getPaused()
        && completion.getWaitingForCount() == 0
        && !away.stream().allMatch(presence::isWrittenOff)) {
      completion.setObstacle(
          unknown + " All other hosts have paused; mute those that are really off.");
    } else if (!away.isEmpty()) {
      completion.addNotes(unknown);
    }
    return Completions.of(completion);
  }

  private Optional<String> pauseAwaits(String topology, String agent, String name, boolean paused) {
    Optional<ComponentReport> sink = find(parts.fleet().components(topology, agent), name);
    boolean planned =
        store.plan(store.assignment(agent), topology).plan().getChannelsList().stream()
            .anyMatch(channel -> channel.getName().equals(name));
    // One that was draining already is not held back, so a pause waits for its end.
    boolean draining =
        paused && sink.filter(found -> found.getState() == State.DRAINING).isPresent();
    boolean followed =
        presence.runsItsPlan(topology, agent)
            && sink.filter(found -> (found.getState() == State.PAUSED) == paused).isPresent();
    if (followed || !(planned || draining)) {
      return Optional.empty();
    }
    Optional<String> why =
        presence
            .refusal(topology, agent)
            .map(Refusal::getCause)
            .or(() -> sink.filter(Reports::hasProblem).map(Reports::problem));
    return Optional.of(
        (paused ? " to finish its files" : " to go on") + why.map(text -> ": " + text).orElse(""));
  }

  private Map<String, ComponentReport> holders(String topology, RedirectRequest request) {
    Map<String, ComponentReport> holders = new TreeMap<>();
    for (String agent :
        request.getAgent().isEmpty() ? store.agents() : Set.of(request.getAgent())) {
      // A leaver keeps the sinks of a source that still has senders, and drains them afterwards.
      boolean leaving =
          !parts
                  .placements()
                  .seating(topology)
                  .of(agent)
                  .nodes()
                  .contains(Names.nodeOf(request.getSink()))
              || store.assignment(agent).getDrained();
      find(parts.fleet().components(topology, agent), request.getSink())
          .filter(sink -> sink.getState() == State.DRAINING || leaving)
          .ifPresent(sink -> holders.put(agent, sink));
    }
    return holders;
  }

  /** The topology that has a sink of this name: in its revision, paused, or draining somewhere. */
  private TopologyState topologyWith(String topology, String sink) throws IOException {
    Set<String> known = new TreeSet<>();
    List<TopologyState> found = new ArrayList<>();
    for (TopologyState state : Lookup.namedOrAll(store, topology)) {
      Set<String> own = plannedSinks(state);
      own.addAll(Pauses.of(state, store));
      store
          .agents()
          .forEach(
              agent ->
                  parts.fleet().components(state.getName(), agent).stream()
                      .filter(Reports::isChannel)
                      .forEach(part -> own.add(part.getName())));
      known.addAll(own);
      if (own.contains(sink)) {
        found.add(state);
      }
    }
    if (found.size() > 1) {
      throw Refusals.ambiguous(sink, found.stream().map(TopologyState::getName).toList());
    }
    return found.stream().findFirst().orElseThrow(() -> Refusals.notFound("sink", sink, known));
  }

  private Set<String> plannedSinks(TopologyState state) throws IOException {
    return store.blueprint(state.getName(), state.getRevision()).getNodesList().stream()
        .flatMap(node -> node.getChannelsList().stream())
        .map(ChannelPlan::getName)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private static Optional<ComponentReport> find(List<ComponentReport> components, String sink) {
    return components.stream()
        .filter(part -> Reports.isChannel(part) && part.getName().equals(sink))
        .findFirst();
  }
}
