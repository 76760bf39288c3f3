package io.tailrace.agent.runtime;

import io.tailrace.agent.health.GapLog;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.plan.Component;
import io.tailrace.topology.model.Metric;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * The health of one channel's sinks, as they come and go. The channel inherits the counts of those
 * that left, so that its totals never fall.
 */
final class SinkHealths {
  /** A sink closes all its files before it counts any as finished. */
  private static final List<Metric> PROGRESS =
      List.of(Metric.EVENTS_OUT, Metric.FILES_OPEN, Metric.FILES_FINISHED, Metric.FILES_RECOVERED);

  private final Clock clock;
  private final GapLog gaps;
  private final Map<String, Health> byName = new TreeMap<>();
  private final ComponentReport.Builder former = ComponentReport.newBuilder();

  SinkHealths(Clock clock, GapLog gaps) {
    this.gaps = gaps;
    this.clock = clock;
  }

  synchronized Health of(String sink) {
    return byName.computeIfAbsent(sink, name -> new Health(name, clock, gaps));
  }

  /** Over all that may still run, also those that have left the plan. */
  synchronized List<Long> progress(Health channel) {
    return PROGRESS.stream().map(metric -> channel.get(metric) + sum(metric)).toList();
  }

  private long sum(Metric metric) {
    return byName.values().stream().mapToLong(health -> health.get(metric)).sum();
  }

  /** Lets go of all others, none of which may still run. */
  synchronized void keepOnly(List<Component> sinks) {
    for (String name : othersThan(sinks)) {
      Reports.inherit(former, of(name).report());
      byName.remove(name);
    }
  }

  /** Reports on these sinks, and adds what the others have to say to their channel's report. */
  synchronized List<ComponentReport.Builder> report(
      List<Component> sinks, ComponentReport.Builder channel) {
    Reports.inherit(channel, former);
    for (String name : othersThan(sinks)) {
      ComponentReport.Builder other = of(name).report();
      Reports.inherit(channel, other);
      channel.addAllProblems(other.getProblemsList());
    }
    return sinks.stream()
        .map(
            sink ->
                of(sink.getName())
                    .report()
                    .setKind(ComponentReport.Kind.SINK)
                    .setType(sink.getType()))
        .toList();
  }

  private List<String> othersThan(List<Component> sinks) {
    Set<String> names = sinks.stream().map(Component::getName).collect(Collectors.toSet());
    return byName.keySet().stream().filter(name -> !names.contains(name)).toList();
  }
}
