package io.tailrace.controller.rollout;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Maps;
import com.google.common.math.IntMath;
import io.tailrace.controller.Parts;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.placement.Seat;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.cluster.Trial;
import io.tailrace.proto.cluster.WaveSize;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.plan.SourcePlan;
import io.tailrace.topology.model.Listening;
import io.tailrace.topology.model.Names;
import io.tailrace.topology.plan.Features;
import io.tailrace.topology.plan.Planner;
import io.tailrace.topology.plan.Replacements;
import java.io.IOException;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;

/** Chooses the hosts that get a change next, and moves them to its revision. */
final class Waves {
  private static final int GROWTH = 4;

  private final Parts parts;
  private final TopologyState state;
  private final String topology;
  private final Seating seating;
  private final Planner current;
  private final Planner departed;
  private final IdentityHashMap<Plan, Set<String>> features = new IdentityHashMap<>();

  Waves(Parts parts, TopologyState state, Seating seating) throws IOException {
    this.parts = parts;
    this.state = state;
    this.topology = state.getName();
    this.seating = seating;
    current = parts.rosters().planner(topology, state.getRevision());
    departed = parts.rosters().planner(topology, Records.departedRevision(state));
  }

  /** The hosts of the first stage that has any left, by the node that they change with. */
  SortedMap<String, List<String>> unreached() {
    SortedMap<Integer, SortedMap<String, List<String>>> stages = new TreeMap<>();
    BiConsumer<String, Seat> add =
        (agent, seat) ->
            stages
                .computeIfAbsent(seat.stage(), unused -> new TreeMap<>())
                .computeIfAbsent(seat.firstNode(), unused -> new ArrayList<>())
                .add(agent);
    seating
        .seats()
        .forEach(
            (agent, seat) -> {
              if (!Records.isReached(state, parts.store().assignment(agent))) {
                add.accept(agent, seat);
              }
            });
    if (state.getRollout().getPhase() == Rollout.Phase.ROLLING_OUT) {
      strays(parts, topology).forEach(agent -> add.accept(agent, Seat.NONE));
    }
    return stages.isEmpty() ? new TreeMap<>() : requireNonNull(stages.get(stages.firstKey()));
  }

  /** The agents that run a topology without this cluster's say, and have no place in it. */
  static List<String> strays(Parts parts, String topology) {
    Set<String> seated = parts.placements().seating(topology).agents();
    return parts.fleet().sessions().stream()
        .map(session -> session.registration().getAgent())
        .filter(
            agent ->
                !seated.contains(agent)
                    && parts.fleet().lastReport(agent).containsPlanHashes(topology))
        .toList();
  }

  /** Moves the next hosts of each group. */
  void start(int number, SortedMap<String, List<String>> groups, Verdict verdict) {
    if (state.getRollout().getPhase() == Rollout.Phase.ROLLING_BACK) {
      Map<String, String> redirects =
          Replacements.between(current.blueprint(), departed.blueprint());
      groups.values().forEach(agents -> agents.forEach(agent -> moveBack(agent, redirects)));
    } else {
      groups.forEach((node, agents) -> start(number, node, agents, verdict));
    }
  }

  /** The sources whose settings the change alters on this host. */
  private List<String> changedSources(String agent) {
    List<SourcePlan> before = departed.planOrNone(agent).getSourcesList();
    return current.planOrNone(agent).getSourcesList().stream()
        .filter(source -> !before.contains(source) && !Listening.isReceiver(source.getSource()))
        .map(source -> source.getSource().getName())
        .toList();
  }

  private void start(int number, String node, List<String> agents, Verdict verdict) {
    List<String> fit = new ArrayList<>();
    List<String> unfit = new ArrayList<>();
    for (String agent : agents) {
      if (node.isEmpty() || current.planOrNone(agent).equals(departed.planOrNone(agent))) {
        move(agent, 0);
      } else {
        (canTry(agent) ? fit : unfit).add(agent);
      }
    }
    if (fit.isEmpty()) {
      // The others go last, so that they return to a change that has been tried.
      Optional<String> expected =
          unfit.stream()
              .filter(agent -> !seating.of(agent).named() && parts.presence().isExpected(agent))
              .findFirst();
      expected.ifPresentOrElse(
          agent -> verdict.holdNextWave(agent, "to connect"),
          () -> unfit.forEach(agent -> move(agent, 0)));
      return;
    }
    mostTellingFirst(fit).stream().limit(size(node)).forEach(agent -> move(agent, number));
  }

  private boolean canTry(String agent) {
    return parts.presence().isInTouch(agent)
        && !Records.isMuted(parts.store().assignment(agent))
        && parts
            .presence()
            .lack(agent, features.computeIfAbsent(current.planOrNone(agent), Features::of))
            .isEmpty();
  }

  /** A host that fails already, or has nothing to ship, would pass any change. */
  private List<String> mostTellingFirst(List<String> agents) {
    Map<Integer, List<String>> ranked = new TreeMap<>();
    for (String agent : agents) {
      boolean failing =
          parts.fleet().components(topology, agent).stream().anyMatch(Reports::hasProblem)
              || parts.presence().refusal(topology, agent).isPresent();
      int rank = failing ? 2 : parts.fleet().activity(agent).isBusy(topology) ? 0 : 1;
      ranked.computeIfAbsent(rank, unused -> new ArrayList<>()).add(agent);
    }
    return ranked.values().stream().flatMap(List::stream).toList();
  }

  private int size(String node) {
    List<WaveSize> sizes = state.getRollout().getPace().getWavesList();
    int hosts = seating.groups().getOrDefault(node, 1);
    if (hosts == 1 || (sizes.isEmpty() && state.getRollout().getEarlierRevision() == 0)) {
      return hosts;
    }
    int done = wavesOf(state, parts.store(), seating, node).size();
    if (sizes.isEmpty()) {
      return IntMath.saturatedPow(GROWTH, done);
    }
    WaveSize size = sizes.get(Math.min(done, sizes.size() - 1));
    return Math.max(
        1,
        size.hasHosts()
            ? size.getHosts()
            : IntMath.divide(hosts * size.getPercent(), 100, RoundingMode.UP));
  }

  /** The waves that a group has had, in order. */
  static List<List<String>> wavesOf(
      TopologyState state, ClusterStore store, Seating seating, String node) {
    SortedMap<Integer, List<String>> waves = new TreeMap<>();
    seating
        .seats()
        .forEach(
            (agent, seat) -> {
              int wave = Records.trial(state, store.assignment(agent)).getWave();
              if (wave > 0 && seat.firstNode().equals(node)) {
                waves.computeIfAbsent(wave, unused -> new ArrayList<>()).add(agent);
              }
            });
    return List.copyOf(waves.values());
  }

  private void move(String agent, int wave) {
    AgentReport report = parts.fleet().lastReport(agent);
    Set<String> failed = new TreeSet<>();
    parts
        .presence()
        .refusal(topology, agent)
        .ifPresent(refusal -> failed.add(Names.channelOf(refusal.getComponent())));
    NodeStatus node = parts.nodes().of(state, agent);
    for (ComponentReport component : node.getComponentsList()) {
      if (ComponentJudge.predates(state.getRollout(), node, component)) {
        failed.add(Names.channelOf(component.getName()));
      }
    }
    boolean adopted =
        report.containsPlanHashes(topology)
            && !parts.store().assignment(agent).containsPlanHashes(topology);
    Trial.Builder trial =
        Trial.newBuilder()
            .setRollout(state.getRollout().getId())
            .setWave(wave)
            .addAllFailedBefore(failed);
    if (wave > 0) {
      parts.fleet().forgetRestarts(agent);
      Delivery.remember(parts, topology, agent, () -> changedSources(agent), trial);
    }
    parts
        .assigner()
        .place(
            agent,
            topology,
            placement ->
                placement.setRevision(state.getRevision()).setTrial(trial).setAdopted(adopted));
  }

  private void moveBack(String agent, Map<String, String> redirects) {
    Assignment assignment = parts.store().assignment(agent);
    if (state.getRevision() == 0 && Records.placement(assignment, topology).getAdopted()) {
      parts.assigner().unplace(agent, topology);
      return;
    }
    Set<String> channels =
        parts.store().plan(assignment, topology).plan().getChannelsList().stream()
            .map(ChannelPlan::getName)
            .collect(toSet());
    parts
        .assigner()
        .place(
            agent,
            topology,
            placement ->
                placement
                    .setRevision(state.getRevision())
                    .putAllRedirects(Maps.filterKeys(redirects, channels::contains)));
  }
}
