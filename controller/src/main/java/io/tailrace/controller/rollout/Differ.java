package io.tailrace.controller.rollout;

import com.google.common.collect.Sets;
import io.tailrace.console.Backlogs;
import io.tailrace.controller.Parts;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.proto.control.Diff;
import io.tailrace.proto.control.HeldEvents;
import io.tailrace.proto.control.TopologyFile;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.plan.Blueprint;
import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.NodeChange;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.model.Names;
import io.tailrace.topology.plan.Difference;
import io.tailrace.topology.plan.Planner;
import io.tailrace.topology.plan.Succession;
import java.io.IOException;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Says what applying a file would change, on which hosts, and what it would leave behind. */
public final class Differ {
  private final Parts parts;

  public Differ(Parts parts) {
    this.parts = parts;
  }

  public Diff diff(TopologyFile file) throws IOException {
    Blueprint blueprint = new Revisions(parts.store()).of(file).getBlueprint();
    String topology = blueprint.getTopology();
    int revision = parts.store().topology(topology).getRevision();
    Planner before = parts.rosters().preview(parts.store().blueprint(topology, revision));
    Planner after = parts.rosters().preview(blueprint);
    Diff.Builder diff = Diff.newBuilder().setTopology(topology).setRevision(revision);
    for (NodeChange change : Difference.between(before.blueprint(), blueprint)) {
      Set<String> had = hostsOf(before, change.getBefore());
      Set<String> gets = hostsOf(after, change.getAfter());
      diff.addNodes(
          change.toBuilder()
              .setStayingHosts(Sets.intersection(had, gets).size())
              .addAllJoiningHosts(Sets.difference(gets, had))
              .addAllLeavingHosts(Sets.difference(had, gets)));
    }
    if (diff.getNodesCount() > 0) {
      diff.addAllBacklogs(backlogs(topology, before, after))
          .addAllMistakes(new Admission(parts.store(), parts.placements()).mistakesInChange(after));
    }
    return diff.build();
  }

  private static Set<String> hostsOf(Planner planner, String node) {
    return planner.membersOf(node).stream()
        .filter(member -> !member.drained())
        .map(member -> member.name())
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /**
   * A removed sink drains with the settings that it has, so what it cannot deliver now is stranded.
   */
  private List<HeldEvents> backlogs(String topology, Planner before, Planner after) {
    Map<String, HeldEvents.Builder> held = new TreeMap<>();
    for (String agent : before.agents()) {
      Plan running = before.planOrNone(agent);
      Collection<String> kept =
          Succession.between(running, after.planOrNone(agent)).channels().values();
      for (ChannelPlan channel : running.getChannelsList()) {
        if (!kept.contains(channel.getName())) {
          add(
              held.computeIfAbsent(channel.getName(), HeldEvents.newBuilder()::setSink),
              topology,
              agent);
        }
      }
    }
    return held.values().stream().map(HeldEvents.Builder::build).toList();
  }

  private void add(HeldEvents.Builder held, String topology, String agent) {
    Optional<String> absence = parts.presence().absence(agent);
    held.setHosts(held.getHosts() + 1)
        .setUnknownHosts(held.getUnknownHosts() + (absence.isPresent() ? 1 : 0));
    List<ComponentReport> own =
        parts.fleet().components(topology, agent).stream()
            .filter(
                part ->
                    part.getKind() != ComponentReport.Kind.SOURCE
                        && Names.channelOf(part.getName()).equals(held.getSink()))
            .toList();
    long events = own.stream().mapToLong(Backlogs::events).sum();
    held.setEvents(held.getEvents() + events)
        .setBytes(
            held.getBytes() + own.stream().mapToLong(part -> Metric.BACKLOG_BYTES.of(part)).sum());
    if (events > 0 && (absence.isPresent() || Reports.workingChannels(own).isEmpty())) {
      String cause =
          absence
              .or(() -> own.stream().filter(Reports::hasProblem).map(Reports::problem).findFirst())
              .orElse("it is paused, or has not started");
      held.setStrandedEvents(held.getStrandedEvents() + events).setCause(agent + ": " + cause);
    }
  }
}
