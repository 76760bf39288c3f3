package io.tailrace.controller.rollout;

import com.google.common.collect.Iterables;
import io.tailrace.controller.Parts;
import io.tailrace.controller.placement.Seat;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.GroupProgress;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.NodeStatus.State;
import io.tailrace.proto.control.RolloutProgress;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Sums a rollout up, in a size that does not grow with its groups. */
final class Progress {
  private static final int MOST_MEMBERS = 20;
  private static final int MOST_NAMES = 5;

  private Progress() {}

  static RolloutProgress of(Parts parts, TopologyState state, String waitingFor) {
    Seating seating = parts.placements().seating(state.getName());
    RolloutProgress.Builder progress =
        bare(state.getName(), state.getRollout()).toBuilder().setWaitingFor(waitingFor);
    Map<String, Integer> updated = new HashMap<>();
    Map<String, Integer> stages = new HashMap<>();
    int members = 0;
    List<String> downstreamFirst =
        seating.agents().stream()
            .sorted(Comparator.comparingInt(agent -> seating.of(agent).stage()))
            .toList();
    for (String agent : downstreamFirst) {
      Seat seat = seating.of(agent);
      seat.nodes().forEach(node -> stages.put(node, seat.stage()));
      if (!Records.isReached(state, parts.store().assignment(agent))) {
        continue;
      }
      if (parts.presence().runsItsPlan(state.getName(), agent)) {
        seat.nodes().forEach(node -> updated.merge(node, 1, Integer::sum));
      }
      if (seat.named() || members < MOST_MEMBERS) {
        NodeStatus node = parts.nodes().of(state, agent);
        if (seat.named() || isNews(node.getState())) {
          members += seat.named() ? 0 : 1;
          progress.addNodes(
              node.toBuilder().clearComponents().clearReportAgeMillis().clearReportTimeMillis());
        }
      }
    }
    seating
        .groups()
        .forEach(
            (node, hosts) -> {
              GroupProgress.Builder group =
                  progress
                      .addGroupsBuilder()
                      .setNode(node)
                      .setHosts(hosts)
                      .setUpdated(updated.getOrDefault(node, 0))
                      .setStage(stages.getOrDefault(node, 0));
              List<List<String>> waves = Waves.wavesOf(state, parts.store(), seating, node);
              if (!waves.isEmpty()) {
                List<String> last = waves.get(waves.size() - 1);
                group
                    .setWave(waves.size())
                    .setWaveHosts(last.size())
                    .addAllWaveNames(Iterables.limit(last, MOST_NAMES));
              }
            });
    return progress.build();
  }

  static RolloutProgress bare(String topology, Rollout rollout) {
    return RolloutProgress.newBuilder().setTopology(topology).setRollout(rollout).build();
  }

  private static boolean isNews(State state) {
    return state == State.REFUSED
        || state == State.FAILING
        || state == State.LEAVING
        || state == State.DRAINING;
  }
}
