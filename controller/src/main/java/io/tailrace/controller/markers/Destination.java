package io.tailrace.controller.markers;

import io.tailrace.controller.Parts;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.proto.markers.MarkRequest;
import io.tailrace.proto.markers.MarkResult;
import io.tailrace.proto.plan.Component;
import io.tailrace.topology.component.HdfsSinkType;
import io.tailrace.topology.component.Markers;
import io.tailrace.topology.setting.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A sink with markers, as some agents have it.
 *
 * @param sink with its settings, which may differ between the members of a group
 * @param root the fixed part of its path
 */
record Destination(Component sink, String root, List<String> agents) {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  static List<Destination> of(Parts parts, String topology) {
    Map<Component, List<String>> agents = new LinkedHashMap<>();
    for (String agent : parts.placements().seating(topology).agents()) {
      parts
          .store()
          .plan(parts.store().assignment(agent), topology)
          .plan()
          .getChannelsList()
          .stream()
          .flatMap(channel -> channel.getSinksList().stream())
          .filter(Markers::areOn)
          .forEach(sink -> agents.computeIfAbsent(sink, unused -> new ArrayList<>()).add(agent));
    }
    return agents.entrySet().stream()
        .map(
            each ->
                new Destination(
                    each.getKey(),
                    Settings.of(each.getKey()).get(HdfsSinkType.PATH).fixedPart(),
                    each.getValue()))
        .toList();
  }

  /**
   * Has the markers written, and waits. Of several answers it gives the worst.
   *
   * @param all the topology's destinations
   */
  MarkResult mark(Parts parts, String topology, long throughMillis, List<Destination> all) {
    List<String> asked = toAsk(parts, topology);
    if (asked.isEmpty()) {
      return MarkResult.newBuilder().setError("no agent that runs the sink is connected").build();
    }
    MarkRequest request =
        MarkRequest.newBuilder()
            .setTopology(topology)
            .setSink(sink.getName())
            .setThroughMillis(throughMillis)
            .build();
    List<CompletableFuture<MarkResult>> replies =
        asked.stream()
            .map(agent -> ask(parts.fleet(), agent, withNeighbours(request, agent, all)))
            .toList();
    MarkResult.Builder worst = MarkResult.newBuilder();
    long sealed = Long.MAX_VALUE;
    for (CompletableFuture<MarkResult> reply : replies) {
      worst.mergeFrom(reply.join());
      sealed = Math.min(sealed, reply.join().getSealedMillis());
    }
    return worst.setSealedMillis(sealed).build();
  }

  /** Each sink once, though a thousand hosts may each have their own form of it. */
  private MarkRequest withNeighbours(MarkRequest request, String agent, List<Destination> all) {
    boolean local = Markers.isLocal(Settings.of(sink));
    Set<String> named = new HashSet<>(Set.of(sink.getName()));
    MarkRequest.Builder extended = request.toBuilder();
    for (Destination other : all) {
      if (other.root.equals(root)
          && (!local || other.agents.contains(agent))
          && named.add(other.sink.getName())) {
        extended.addNeighbours(other.sink);
      }
    }
    return extended.build();
  }

  /** Where the path names its cluster, any one agent will do; elsewhere each may have its own. */
  private List<String> toAsk(Parts parts, String topology) {
    List<String> able =
        agents.stream()
            .filter(parts.presence()::isPresent)
            .filter(agent -> parts.presence().runsItsPlan(topology, agent))
            .toList();
    boolean shared = Settings.of(sink).get(HdfsSinkType.PATH).store().matches("hdfs://.+");
    return shared && !able.isEmpty()
        ? List.of(able.get(ThreadLocalRandom.current().nextInt(able.size())))
        : able;
  }

  private static CompletableFuture<MarkResult> ask(Fleet fleet, String agent, MarkRequest request) {
    return fleet
        .ask(agent, ControllerMessage.newBuilder().setMark(request), TIMEOUT)
        .thenApply(AgentReply::getMarked)
        .exceptionally(
            failure -> MarkResult.newBuilder().setError(Fleet.whyUnanswered(failure)).build())
        .thenApply(
            result ->
                result.getError().isEmpty()
                    ? result
                    : result.toBuilder().setError(agent + ": " + result.getError()).build());
  }
}
