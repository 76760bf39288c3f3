package io.tailrace.controller.diagnosis;

import io.tailrace.proto.flow.FlowEdge;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.flow.FlowNode;
import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.proto.why.Diagnosis.Effect;
import io.tailrace.topology.model.Labels;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the nodes of one topology that no host runs. */
final class NodeCheck {
  private final FlowGraph graph;
  private final List<Host> hosts;
  private final List<Part> unrouted;

  NodeCheck(FlowGraph graph, List<Host> all, Wiring wiring) {
    this.graph = graph;
    hosts = all.stream().filter(host -> host.topology().equals(graph.getTopology())).toList();
    unrouted =
        hosts.stream()
            .filter(host -> !host.isAbsent())
            .flatMap(host -> wiring.partsOn(host).stream())
            .filter(part -> part.has(Cause.NO_RECEIVER))
            .toList();
  }

  List<Finding> findings() {
    return graph.getNodesList().stream().flatMap(node -> check(node).stream()).toList();
  }

  private Optional<Finding> check(FlowNode node) {
    List<Host> members =
        hosts.stream()
            .filter(host -> host.status().getNodeNamesList().contains(node.getName()))
            .toList();
    Set<String> sinks =
        graph.getEdgesList().stream()
            .filter(edge -> edge.getToNode().equals(node.getName()))
            .map(FlowEdge::getFromSink)
            .collect(Collectors.toSet());
    List<Part> senders = unrouted.stream().filter(part -> sinks.contains(part.name)).toList();
    Effect effect =
        !senders.isEmpty() ? Effect.STUCK : sinks.isEmpty() ? Effect.SILENT : Effect.WARNING;
    String topology = graph.getTopology();
    if (members.isEmpty() && node.getGroup()) {
      String error = "no agent has the labels " + Labels.text(node.getMatchMap());
      return Optional.of(
          Finding.ofNode(Cause.EMPTY_GROUP, effect, topology, node.getName(), "", error, senders));
    } else if (!members.isEmpty() && members.stream().allMatch(Host::drained)) {
      return Optional.of(drained(members.get(0), node.getName(), effect, senders));
    } else if (!senders.isEmpty()) {
      String error = "none of its hosts has been seen to receive yet";
      return Optional.of(
          Finding.ofNode(Cause.NO_RECEIVER, effect, topology, node.getName(), "", error, senders));
    }
    return Optional.empty();
  }

  static Finding drained(Host host, String node, Effect effect, List<Part> senders) {
    String error = "an operator took it out of service";
    return Finding.ofNode(
        Cause.DRAINED, effect, host.topology(), node, host.agent(), error, senders);
  }
}
