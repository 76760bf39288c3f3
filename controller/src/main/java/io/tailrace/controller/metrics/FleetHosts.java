package io.tailrace.controller.metrics;

import static java.util.Comparator.comparing;

import io.tailrace.controller.leader.Term;
import io.tailrace.controller.status.Overview;
import io.tailrace.controller.store.Records;
import io.tailrace.monitoring.Gauge;
import io.tailrace.monitoring.Series;
import io.tailrace.proto.control.AgentSummary;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.NodeStatus.State;
import io.tailrace.proto.identity.Enrolment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** The four series that each host has, and the certificate that expires first. */
final class FleetHosts {
  private static final String MUTED = "muted";
  private static final String IDLE = "idle";

  /** Those that a host of a topology can be in. */
  static final List<String> STATES =
      Stream.concat(
              EnumSet.complementOf(EnumSet.of(State.STOPPED, State.UNRECOGNIZED)).stream()
                  .map(Series::label),
              Stream.of(MUTED))
          .toList();

  private FleetHosts() {}

  static String stateOf(NodeStatus node) {
    return node.hasMute() ? MUTED : Series.label(node.getState());
  }

  static void export(ClusterStatus status, Term term, Series all) {

    Overview overview = term.overview();
    // A topology may name an agent that has never registered.
    Map<String, String> states = new HashMap<>();
    status.getNodesList().stream()
        .sorted(comparing(NodeStatus::getState))
        .forEach(node -> states.putIfAbsent(node.getAgent(), stateOf(node)));
    Set<String> names = new TreeSet<>(states.keySet());
    term.store().agents().stream()
        .filter(name -> Records.hasRegistered(term.store().assignment(name)))
        .forEach(names::add);

    List<Enrolment> inService = new ArrayList<>();
    for (String name : names) {
      AgentSummary agent = overview.agent(name);
      Series series = all.with("agent", name);
      series.addFlag(Gauge.FLEET_AGENT_UP, term.parts().presence().isPresent(name));
      series.add(
          Gauge.FLEET_AGENT_STATE,
          1,
          "state",
          agent.hasMute() ? MUTED : states.getOrDefault(name, IDLE));
      if (agent.hasReportAgeMillis()) {
        series.addMillis(Gauge.FLEET_AGENT_REPORT_AGE_SECONDS, agent.getReportAgeMillis());
        series.add(Gauge.FLEET_AGENT_BACKLOG_EVENTS, (double) agent.getBacklogEvents());
      }
      if (states.containsKey(name) && !agent.hasMute() && !agent.getDrained()) {
        term.registry().agent(name).ifPresent(inService::add);
      }
    }
    inService.stream()
        .min(Comparator.comparingLong(Enrolment::getExpiresMillis))
        .ifPresent(
            first ->
                all.addMillis(
                    Gauge.FLEET_CERTIFICATE_EXPIRY_TIMESTAMP_SECONDS,
                    first.getExpiresMillis(),
                    "agent",
                    first.getName()));
  }
}
