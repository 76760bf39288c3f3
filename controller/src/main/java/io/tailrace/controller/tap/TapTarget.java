package io.tailrace.controller.tap;

import static io.tailrace.topology.text.Printable.quoted;

import io.grpc.StatusRuntimeException;
import io.tailrace.console.Words;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.leader.Term;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Lookup;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.plan.NodeBlueprint;
import io.tailrace.proto.tap.TapRequest;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.model.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A source or a sink of a topology's current revision. */
record TapTarget(String topology, String component, boolean sink) {
  private static final int MOST_NAMES = 5;

  /** The one that a request means; or its refusal. */
  static TapTarget find(ClusterStore store, TapRequest request) throws IOException {
    List<TapTarget> all = new ArrayList<>();
    for (TopologyState state : Lookup.namedOrAll(store, request.getTopology())) {
      String topology = state.getName();
      for (NodeBlueprint node : store.blueprint(topology, state.getRevision()).getNodesList()) {
        node.getSourcesList()
            .forEach(each -> all.add(new TapTarget(topology, each.getSource().getName(), false)));
        node.getChannelsList()
            .forEach(each -> all.add(new TapTarget(topology, each.getName(), true)));
      }
    }
    all.removeIf(target -> request.hasSink() && target.sink() != request.getSink());
    String name = request.getComponent();
    List<TapTarget> found = all.stream().filter(each -> each.component().equals(name)).toList();
    List<String> topologies = found.stream().map(TapTarget::topology).distinct().toList();
    if (found.isEmpty()) {
      throw unknown(name, all.stream().map(TapTarget::component).distinct().toList());
    } else if (topologies.size() > 1) {
      throw Refusals.ambiguous(name, topologies);
    } else if (found.size() > 1) {
      throw Refusals.invalid(
          quoted(name) + " is a source and also a sink; add --kind source or --kind sink");
    }
    return found.get(0);
  }

  /** Every agent that is to run it. */
  List<String> hosts(Term term) {
    Seating seating = term.parts().placements().seating(topology);
    return seating.agents().stream()
        .filter(agent -> seating.of(agent).nodes().contains(Names.nodeOf(component)))
        .toList();
  }

  /** The hosts that were asked for, or else the connected ones that have had the most events. */
  List<String> choose(Term term, List<String> asked) {
    List<String> hosts = hosts(term);
    if (hosts.isEmpty()) {
      throw Refusals.notNow(
          "no agent runs %s: its group has no member".formatted(quoted(component)));
    }
    for (String agent : asked) {
      if (!hosts.contains(agent)) {
        throw Refusals.invalid(
            "%s does not run %s; it runs on %s"
                .formatted(quoted(agent), component, Words.some(hosts, MOST_NAMES)));
      }
    }
    if (!asked.isEmpty()) {
      return asked.stream().distinct().toList();
    }
    Map<String, Long> events = new TreeMap<>();
    for (String agent : hosts) {
      term.fleet().liveReport(agent).ifPresent(report -> events.put(agent, eventsIn(report)));
    }
    if (events.isEmpty()) {
      throw Refusals.notNow(
          "no agent that runs %s is connected: %s"
              .formatted(component, Words.some(hosts, MOST_NAMES)));
    }
    return events.entrySet().stream()
        .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
        .limit(TapLimits.USUAL_HOSTS)
        .map(Map.Entry::getKey)
        .sorted()
        .toList();
  }

  /** A sink that sends to a group counts under the name of each receiver. */
  private long eventsIn(AgentReport report) {
    return Reports.components(report, topology).stream()
        .filter(part -> Names.channelOf(part.getName()).equals(component))
        .mapToLong(part -> (sink ? Metric.EVENTS_OUT : Metric.EVENTS_IN).of(part))
        .sum();
  }

  private static StatusRuntimeException unknown(String name, List<String> known) {
    List<String> ofNode = known.stream().filter(each -> Names.nodeOf(each).equals(name)).toList();
    return ofNode.isEmpty()
        ? Refusals.notFound("source or sink", name, known)
        : Refusals.invalid(name + " is a node; tap one of " + Words.some(ofNode, MOST_NAMES));
  }
}
