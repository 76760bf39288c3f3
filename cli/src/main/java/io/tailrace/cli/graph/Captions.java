package io.tailrace.cli.graph;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.tailrace.cli.status.Figures;
import io.tailrace.cli.status.States;
import io.tailrace.console.Words;
import io.tailrace.proto.flow.FlowComponent;
import io.tailrace.proto.flow.FlowEdge;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.flow.FlowNode;
import io.tailrace.topology.model.Labels;
import io.tailrace.topology.model.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** What the parts of one graph are called, in text and in Mermaid alike. */
final class Captions {
  private final FlowGraph graph;
  private final ListMultimap<String, FlowEdge> edgesByNode;

  Captions(FlowGraph graph) {
    this.graph = graph;
    edgesByNode = Multimaps.index(graph.getEdgesList(), FlowEdge::getFromNode);
  }

  /** Whether it is a cluster's, rather than a file's. */
  boolean isLive() {
    return graph.hasTraffic();
  }

  String title() {
    if (!isLive()) {
      return graph.getTopology();
    }
    String revision = graph.getRevision() == 0 ? "" : " revision " + graph.getRevision();
    return graph.getTopology() + revision + ": " + Figures.ofWhole(graph);
  }

  String of(FlowNode node) {
    String kind = node.getGroup() ? " (" + members(node) + ")" : "";
    return node.getName()
        + (node.getRemoved() ? " (removed)" : kind)
        + (isLive() ? ": " + States.counted(node.getStatesList()) : "");
  }

  List<FlowEdge> edgesOf(FlowNode node, FlowComponent sink) {
    return edgesByNode.get(node.getName()).stream()
        .filter(edge -> edge.getFromSink().equals(sink.getName()))
        .toList();
  }

  /** "out" of "web.out". */
  static String shortName(FlowNode node, String component) {
    String prefix = node.getName() + ".";
    return component.startsWith(prefix) ? component.substring(prefix.length()) : component;
  }

  static String origin(FlowComponent source) {
    return (source.getType() + " " + source.getPlace()).strip();
  }

  static String destination(FlowEdge edge) {
    return (edge.getType() + " " + edge.getDestination()).strip();
  }

  /** A Flume sink's own name, which is not that of its channel. */
  static Optional<String> ownName(FlowEdge edge) {
    return Optional.of(edge.getName())
        .filter(name -> !Names.channelOf(name).equals(edge.getFromSink()));
  }

  /** What it does to events, and what is wrong with it. */
  static List<String> remarks(FlowComponent component) {
    List<String> remarks = new ArrayList<>();
    if (component.getInterceptorsCount() > 0) {
      remarks.add("through " + String.join(", ", component.getInterceptorsList()));
    }
    if (!component.getFilter().isEmpty()) {
      remarks.add(component.getFilter());
    }
    if (component.getRemoved()) {
      remarks.add("not in this revision");
    }
    if (component.getFailingHosts() > 0) {
      String hosts = Words.count(component.getFailingHosts(), "host");
      remarks.add("failing on " + hosts + ": " + component.getProblem());
    }
    return remarks;
  }

  private static String members(FlowNode group) {
    return group.getMatchCount() == 0 ? "every agent" : Labels.text(group.getMatchMap());
  }
}
