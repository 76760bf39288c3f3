package io.tailrace.controller.rollout;

import io.tailrace.console.Backlogs;
import io.tailrace.console.Words;
import io.tailrace.controller.Parts;
import io.tailrace.controller.fleet.Activity;
import io.tailrace.controller.fleet.Activity.Flow;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Fault.Kind;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.cluster.Trial;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.ComponentReport.State;
import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.model.Metric;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Whether one host's events have been seen to move since a mark in time. */
final class Delivery {
  /** How long to wait for a busy host's next event, before it counts as idle. */
  static final Duration QUIET = Duration.ofSeconds(3);

  private final Parts parts;
  private final TopologyState state;
  private final String topology;
  private final String agent;
  private final Activity activity;
  private final List<ComponentReport> components;
  private final List<ComponentReport> sinks;
  private final long markNanos;
  private final boolean heardSinceMark;
  private final Consumer<Fault> onFault;

  Delivery(
      Parts parts, TopologyState state, String agent, long markNanos, Consumer<Fault> onFault) {
    this.parts = parts;
    this.state = state;
    this.agent = agent;
    this.markNanos = markNanos;
    this.onFault = onFault;
    topology = state.getName();
    activity = parts.fleet().activity(agent);
    // First, so that the components are no older than the report that this speaks of.
    heardSinceMark = parts.fleet().hasReportedSince(agent, markNanos);
    components = parts.fleet().components(topology, agent);
    sinks = workingSinks();
  }

  /** Notes in a host's trial how it is doing just before its change. */
  static void remember(
      Parts parts,
      String topology,
      String agent,
      Supplier<List<String>> changedSources,
      Trial.Builder trial) {
    Activity activity = parts.fleet().activity(agent);
    if (!activity.isBusy(topology)) {
      return;
    }
    trial.setBusy(true);
    trial.setDeliveredSteadily(
        parts.fleet().components(topology, agent).stream()
            .anyMatch(part -> activity.isSteady(topology, Flow.DELIVERED, part.getName())));
    changedSources.get().stream()
        .filter(source -> activity.isSteady(topology, Flow.READ, source))
        .forEach(trial::addSteadySources);
  }

  boolean hasDelivered() {
    return sinks.stream().anyMatch(sink -> hasMoved(Flow.DELIVERED, sink.getName()));
  }

  /** What a host that has just got the change must still show, if anything. */
  Optional<String> awaitedOfChanged() {
    Trial before = Records.trial(state, parts.store().assignment(agent));
    return awaitedOfSinks(before.getBusy() && !hasWaited(QUIET))
        .or(
            () ->
                before.getSteadySourcesList().stream()
                    .flatMap(source -> awaitedOfSource(source).stream())
                    .findFirst())
        .or(() -> before.getDeliveredSteadily() ? awaitedOfFilters() : Optional.empty());
  }

  /** Likewise for a host that the changed ones send to. Only a new report can show their events. */
  Optional<String> awaitedDownstream() {
    return awaitedOfSinks(!heardSinceMark);
  }

  private Optional<String> awaitedOfSinks(boolean evenIfEmpty) {
    return sinks.stream()
        .filter(
            sink -> !hasMoved(Flow.DELIVERED, sink.getName()) && (evenIfEmpty || isHolding(sink)))
        .findFirst()
        .map(sink -> "to deliver through " + sink.getName());
  }

  /** Whether a sink holds events that are still worth waiting for. */
  private boolean isHolding(ComponentReport sink) {
    Duration limit = parts.patience().starting();
    if (Backlogs.events(sink) == 0) {
      return false;
    } else if (!hasWaited(limit)) {
      return true;
    }
    // A store that cannot sync shows no delivery until it finishes a file.
    if (Metric.FILES_OPEN.of(sink) == 0) {
      blame(
          sink.getName(),
          "holds %s, and has delivered nothing for %s"
              .formatted(Backlogs.held(sink), Words.age(limit.toMillis())));
    }
    return false;
  }

  private Optional<String> awaitedOfSource(String source) {
    if (hasMoved(Flow.READ, source) || hasMoved(Flow.FILTERED, source)) {
      return Optional.empty();
    }
    Optional<String> doubt = whySilenceIsOdd(source);
    if (!hasWaited(activity.stretched(parts.patience().failing()))) {
      return doubt.map(why -> "to read from " + source);
    }
    doubt.ifPresent(
        why -> blame(source, "it read steadily until the change, and nothing since; " + why));
    return Optional.empty();
  }

  /** A program may simply have stopped writing, so silence alone is no fault. */
  private Optional<String> whySilenceIsOdd(String source) {
    if (components.stream()
        .anyMatch(
            part ->
                part.getName().equals(source)
                    && Metric.FILES_TRACKED.isIn(part)
                    && Metric.FILES_TRACKED.of(part) == 0)) {
      return Optional.of("it now follows no file");
    }
    return parts.placements().seating(topology).agents().stream()
        .filter(other -> !Records.isReached(state, parts.store().assignment(other)))
        .filter(other -> parts.fleet().activity(other).isSteady(topology, Flow.READ, source))
        .findFirst()
        .map(other -> other + ", which does not have the change, reads on");
  }

  /** A filter that takes everything leaves a host that reads on, and looks well. */
  private Optional<String> awaitedOfFilters() {
    if (sinks.isEmpty() || hasDelivered()) {
      return Optional.empty();
    }
    Optional<String> source =
        components.stream()
            .map(ComponentReport::getName)
            .filter(name -> hasMoved(Flow.FILTERED, name))
            .findFirst();
    if (!hasWaited(activity.stretched(parts.patience().failing()))) {
      return source.map(name -> "to let an event of " + name + " through");
    }
    source.ifPresent(
        name ->
            blame(
                name,
                "the host delivered steadily until the change, and all that it reads is now filtered out"));
    return Optional.empty();
  }

  /** Those that fail are the judge's. */
  private List<ComponentReport> workingSinks() {
    Set<String> working = new HashSet<>(Reports.workingChannels(components));
    Plan plan = parts.store().plan(parts.store().assignment(agent), topology).plan();
    plan.getChannelsList().stream()
        .filter(ChannelPlan::getPaused)
        .map(ChannelPlan::getName)
        .forEach(working::remove);
    return components.stream()
        .filter(part -> Reports.isChannel(part) && part.getState() == State.RUNNING)
        .filter(part -> working.contains(part.getName()))
        .toList();
  }

  private void blame(String component, String cause) {
    onFault.accept(Verdict.fault(Kind.FAILING, agent, component, cause));
  }

  private boolean hasMoved(Flow flow, String component) {
    return activity.hasMovedSince(topology, flow, component, markNanos);
  }

  /** Time alone proves nothing: it may be the controller that stood still. */
  private boolean hasWaited(Duration time) {
    return heardSinceMark && System.nanoTime() - markNanos >= time.toNanos();
  }
}
