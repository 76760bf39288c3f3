package io.tailrace.controller.status;

import io.tailrace.controller.fleet.Rates.Rate;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.flow.FlowComponent;
import io.tailrace.proto.flow.FlowEdge;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.flow.FlowNode;
import io.tailrace.proto.flow.Traffic;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.ComponentReport.Kind;
import io.tailrace.topology.model.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Fills one topology's graph with what its hosts report. */
final class LiveGraph {
  private record Key(Kind kind, String name) {}

  private record Part(FlowComponent.Builder component, Meter meter) {}

  private record Node(FlowNode.Builder node, Map<Key, Part> parts, List<NodeStatus> hosts) {
    Node(FlowNode.Builder node) {
      this(node, new LinkedHashMap<>(), new ArrayList<>());
    }
  }

  private final FlowGraph shape;
  private final Map<String, Node> nodes = new LinkedHashMap<>();
  private final Map<String, Meter> edges = new HashMap<>();
  private int silentHosts;

  LiveGraph(FlowGraph shape) {
    this.shape = shape;
    for (FlowNode given : shape.getNodesList()) {
      Node node = new Node(given.toBuilder().clearComponents());
      for (FlowComponent component : given.getComponentsList()) {
        node.parts()
            .put(
                new Key(component.getKind(), component.getName()),
                new Part(component.toBuilder(), new Meter()));
      }
      nodes.put(given.getName(), node);
    }
    shape.getEdgesList().forEach(edge -> edges.put(edge.getName(), new Meter()));
  }

  /** Returns the host's own traffic. */
  Traffic add(NodeStatus host, Function<ComponentReport, Optional<Rate>> rates) {
    Meter own = new Meter();
    Set<Key> failing = new HashSet<>();
    for (ComponentReport component : host.getComponentsList()) {
      Optional<Rate> rate = rates.apply(component);
      Key key =
          component.getKind() == Kind.SOURCE
              ? new Key(Kind.SOURCE, component.getName())
              : new Key(Kind.SINK, Names.channelOf(component.getName()));
      Part part = part(key, component);
      own.add(component, rate);
      part.meter().add(component, rate);
      if (component.getKind() == Kind.SINK) {
        edgeOf(component.getName()).ifPresent(edge -> edge.addRate(component, rate));
      }
      if (Reports.hasProblem(component) && failing.add(key)) {
        part.component().setFailingHosts(part.component().getFailingHosts() + 1);
        if (part.component().getProblem().isEmpty()) {
          part.component().setProblem(Reports.problem(component));
        }
      }
    }
    Nodes.namesOn(host).forEach(name -> node(name).hosts().add(host));
    if (Nodes.isSilent(host)) {
      silentHosts++;
    }
    return own.traffic();
  }

  /** The graph, once all hosts are added. */
  FlowGraph build() {
    List<FlowNode> filled = nodes.values().stream().map(LiveGraph::filled).toList();
    Delays delays = new Delays(filled, shape.getEdgesList());
    FlowGraph.Builder graph = shape.toBuilder().clearNodes().setSilentHosts(silentHosts);
    for (FlowNode node : filled) {
      long delay =
          node.getComponentsList().stream()
              .filter(component -> component.getKind() == Kind.SINK)
              .mapToLong(sink -> delays.from(sink.getName()))
              .max()
              .orElse(0);
      graph.addNodes(node.toBuilder().setDelayMillis(delay));
      graph.setDelayMillis(Math.max(graph.getDelayMillis(), delay));
    }
    fillEdges(graph);
    return graph.setTraffic(total(graph)).addAllSlowestPath(delays.slowestPath()).build();
  }

  private static FlowNode filled(Node node) {
    FlowNode.Builder filled = node.node().clone();
    Meter meter = new Meter();
    for (Part part : node.parts().values()) {
      Traffic traffic = part.meter().traffic();
      filled.addComponents(part.component().setTraffic(traffic));
      meter.add(traffic);
    }
    filled.setHosts(node.hosts().size()).addAllStates(Digests.states(node.hosts()));
    return filled.setTraffic(meter.traffic()).build();
  }

  private void fillEdges(FlowGraph.Builder graph) {
    Set<String> seen = new HashSet<>();
    for (FlowEdge.Builder edge : graph.getEdgesBuilderList()) {
      Meter meter = new Meter();
      edgeOf(edge.getName()).ifPresent(rates -> meter.addOut(rates.traffic()));
      Part sink = node(edge.getFromNode()).parts().get(new Key(Kind.SINK, edge.getFromSink()));
      if (sink != null && seen.add(edge.getFromSink())) {
        meter.addBacklog(sink.meter().traffic());
      }
      edge.setTraffic(meter.traffic());
    }
  }

  /** Rates count only where events enter and leave, or each hop would count them again. */
  private static Traffic total(FlowGraph.Builder graph) {
    Meter total = new Meter();
    Set<String> inner = new HashSet<>();
    for (FlowEdge edge : graph.getEdgesList()) {
      if (edge.getToSource().isEmpty()) {
        total.addOut(edge.getTraffic());
      } else {
        inner.add(edge.getToSource());
      }
    }
    for (FlowNode node : graph.getNodesList()) {
      total.addBacklog(node.getTraffic());
      node.getComponentsList().stream()
          .filter(component -> !inner.contains(component.getName()))
          .forEach(component -> total.addIn(component.getTraffic()));
    }
    return total.traffic();
  }

  /** A sink that sends to a group runs as one for each member, with that one's name added. */
  private Optional<Meter> edgeOf(String sink) {
    Meter own = edges.get(sink);
    int member = sink.lastIndexOf('@');
    return Optional.ofNullable(
        own != null || member < 0 ? own : edges.get(sink.substring(0, member)));
  }

  private Node node(String name) {
    return nodes.computeIfAbsent(
        name, unused -> new Node(FlowNode.newBuilder().setName(name).setRemoved(true)));
  }

  private Part part(Key key, ComponentReport component) {
    Part part =
        node(Names.nodeOf(key.name()))
            .parts()
            .computeIfAbsent(
                key,
                unused ->
                    new Part(
                        FlowComponent.newBuilder()
                            .setName(key.name())
                            .setKind(key.kind())
                            .setRemoved(true),
                        new Meter()));
    if (part.component().getType().isEmpty()) {
      part.component().setType(component.getType());
    }
    return part;
  }
}
