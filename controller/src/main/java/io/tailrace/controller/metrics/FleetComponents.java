package io.tailrace.controller.metrics;

import com.google.common.collect.Comparators;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.status.Nodes;
import io.tailrace.monitoring.Figures;
import io.tailrace.monitoring.Gauge;
import io.tailrace.monitoring.Scope;
import io.tailrace.monitoring.Series;
import io.tailrace.monitoring.Stalls;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.topology.model.Names;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Each component's figures over all its hosts, from one scrape to the next.
 *
 * <p>A plain sum of counts would fall when a host restarts or leaves, and leap when one arrives,
 * and Prometheus would take both for traffic. So a total takes in only what each host has counted
 * since the last scrape.
 */
final class FleetComponents {
  /** Further components share one series of each metric, so that alerts still see them. */
  static final int MOST_COMPONENTS = 500;

  private static final Key OTHERS = new Key("(other)", "(other)");

  private record Key(String topology, String component) {}

  private record Place(String topology, String agent) {}

  /** What the last scrape saw of a topology on one host. */
  private record Seen(String run, Map<String, Figures> components, Stalls stalls) {}

  private static final class Total {
    final Figures figures = new Figures();
    final Set<String> failingHosts = new HashSet<>();
    @Nullable Duration stall;
    boolean reported;
  }

  private final Map<Key, Total> totals = new HashMap<>();
  private Map<Place, Seen> seen = Map.of();

  /**
   * @param runs each agent's run, which changes when it restarts and so counts from zero
   */
  void export(List<NodeStatus> nodes, Map<String, String> runs, long nowNanos, Series series) {
    totals.values().forEach(FleetComponents::clearLevels);
    Map<Place, Seen> next = new HashMap<>();
    for (NodeStatus node : nodes) {
      Place place = new Place(node.getTopology(), node.getAgent());
      Seen before = seen.getOrDefault(place, new Seen("", Map.of(), new Stalls()));
      // An agent that has just dialled again has not reported yet.
      next.put(
          place,
          node.getComponentsCount() == 0
              ? before
              : add(node, before, runs.getOrDefault(node.getAgent(), before.run()), nowNanos));
    }
    seen = next;
    totals.values().removeIf(total -> !total.reported);
    totals.forEach((key, total) -> export(key, total, series));
  }

  private Seen add(NodeStatus node, Seen before, String run, long nowNanos) {
    boolean speaks = !node.hasMute() && !Nodes.isSilent(node);
    Map<String, Figures> components = new HashMap<>();
    for (ComponentReport report : node.getComponentsList()) {
      // A hop's receivers would be as many series as there are collectors.
      String name = Names.channelOf(report.getName());
      components.computeIfAbsent(name, unused -> new Figures()).add(report);
      if (speaks && Reports.hasProblem(report)) {
        totalOf(node, name).failingHosts.add(node.getAgent());
      }
    }
    components.forEach(
        (name, figures) -> {
          Figures earlier = before.components().get(name);
          // What a component had counted when it was first seen may be of any age.
          Figures base =
              earlier == null ? figures : run.equals(before.run()) ? earlier : new Figures();
          totalOf(node, name).figures.addChange(figures, base);
        });
    before
        .stalls()
        .look(speaks ? node.getComponentsList() : List.of(), nowNanos)
        .forEach(
            (name, stall) -> {
              Total total = totalOf(node, Names.channelOf(name));
              total.stall = total.stall == null ? stall : Comparators.max(total.stall, stall);
            });
    return new Seen(run, components, before.stalls());
  }

  private Total totalOf(NodeStatus node, String component) {
    Key key = new Key(node.getTopology(), component);
    boolean fits = totals.size() < MOST_COMPONENTS || totals.containsKey(key);
    // An agent chooses these names, and nothing but a name may become a label.
    boolean named = Names.isValidInPlan(component) && Names.isValidInPlan(node.getTopology());
    Total total = totals.computeIfAbsent(fits && named ? key : OTHERS, unused -> new Total());
    total.reported = true;
    return total;
  }

  private static void clearLevels(Total total) {
    total.figures.clearLevels();
    total.failingHosts.clear();
    total.stall = null;
    total.reported = false;
  }

  private static void export(Key key, Total total, Series all) {
    Series series =
        all.with(
            "topology",
            key.topology(),
            "node",
            Names.nodeOf(key.component()),
            "component",
            key.component());
    total.figures.export(Scope.FLEET, series);
    series.add(Gauge.FLEET_FAILING_HOSTS, total.failingHosts.size());
    if (total.stall != null) {
      series.addMillis(Gauge.FLEET_STALL_SECONDS, total.stall.toMillis());
    }
  }
}
