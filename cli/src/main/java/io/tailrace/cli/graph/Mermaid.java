package io.tailrace.cli.graph;

import static java.util.stream.Collectors.joining;

import io.tailrace.cli.status.Figures;
import io.tailrace.proto.flow.FlowComponent;
import io.tailrace.proto.flow.FlowEdge;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.flow.FlowNode;
import io.tailrace.proto.health.ComponentReport.Kind;
import io.tailrace.topology.text.Printable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Graphs as one Mermaid flowchart. Its ids are made up, and users' text is only ever in labels. */
final class Mermaid {
  /**
   * Mermaid finds markup even inside quotes: HTML, Markdown's emphasis, lists and links, icons
   * after a colon, formulas, comments and "direction". So all but plain words is spelled out.
   */
  private static final Pattern ACTIVE =
      Pattern.compile(
          "[^\\p{L}\\p{N} ,./=()-]|(?<=direction|[-.)]) |(?<=www)\\.|^[-= ]",
          Pattern.CASE_INSENSITIVE);

  /**
   * Formulas, icons and a spelled-out line break are found even in codes, unless a tag parts them.
   */
  private static final Pattern ACTIVE_AS_CODE =
      Pattern.compile("#36;(?=#36;)|#58;(?=fa-)|#92;(?=n)");

  private record Part(String topology, String node, Kind kind, String name) {}

  private final List<String> boxes = new ArrayList<>();
  private final List<String> links = new ArrayList<>();
  private final List<String> failing = new ArrayList<>();
  private final Map<Object, String> ids = new HashMap<>();

  private Mermaid() {}

  static List<String> of(List<FlowGraph> graphs) {
    Mermaid chart = new Mermaid();
    graphs.forEach(graph -> chart.add(graph, graphs.size() > 1));
    List<String> lines = new ArrayList<>(List.of("flowchart LR"));
    lines.addAll(chart.boxes);
    lines.addAll(chart.links);
    if (!chart.failing.isEmpty()) {
      lines.add("  classDef failing stroke:#d33,stroke-width:3px");
      lines.add("  class " + String.join(",", chart.failing) + " failing");
    }
    return lines;
  }

  private void add(FlowGraph graph, boolean oneOfSeveral) {
    Captions captions = new Captions(graph);
    String topology = graph.getTopology();
    for (FlowNode node : graph.getNodesList()) {
      String caption = (oneOfSeveral ? topology + "/" : "") + captions.of(node);
      boxes.add(
          "  subgraph %s[%s]"
              .formatted(id(List.of(topology, node.getName())), label(List.of(caption))));
      node.getComponentsList().forEach(component -> add(topology, node, component));
      boxes.add("  end");
    }
    graph.getEdgesList().forEach(edge -> add(topology, edge));
  }

  private void add(String topology, FlowNode node, FlowComponent component) {
    String id = id(new Part(topology, node.getName(), component.getKind(), component.getName()));
    boolean source = component.getKind() == Kind.SOURCE;
    List<String> text = new ArrayList<>(List.of(Captions.shortName(node, component.getName())));
    if (source) {
      text.add(Captions.origin(component));
    }
    if (source || component.getRemoved()) {
      text.add(Figures.ofHop(component.getTraffic()));
    }
    text.addAll(Captions.remarks(component));
    boxes.add((source ? "    %s([%s])" : "    %s[%s]").formatted(id, label(text)));
    for (String from : component.getSourcesList()) {
      links.add("  " + id(new Part(topology, node.getName(), Kind.SOURCE, from)) + " --> " + id);
    }
    if (component.getFailingHosts() > 0) {
      failing.add(id);
    }
  }

  private void add(String topology, FlowEdge edge) {
    String from = id(new Part(topology, edge.getFromNode(), Kind.SINK, edge.getFromSink()));
    String to =
        edge.getToNode().isEmpty()
            ? outside(edge)
            : id(new Part(topology, edge.getToNode(), Kind.SOURCE, edge.getToSource()));
    List<String> text =
        List.of(
            Captions.ownName(edge).orElse(""),
            edge.getStandby() ? "standby" : "",
            Figures.ofHop(edge.getTraffic()));
    links.add(
        "  %s %s%s %s"
            .formatted(
                from,
                edge.getStandby() ? "-.->" : "-->",
                text.stream().allMatch(String::isEmpty) ? "" : "|" + label(text) + "|",
                to));
  }

  /** Sinks that write to the same place share its box. */
  private String outside(FlowEdge edge) {
    String destination = Captions.destination(edge);
    if (!ids.containsKey(destination)) {
      boxes.add("  %s[(%s)]".formatted(id(destination), label(List.of(destination))));
    }
    return id(destination);
  }

  private String id(Object thing) {
    return ids.computeIfAbsent(thing, unused -> "n" + ids.size());
  }

  private static String label(List<String> lines) {
    return lines.stream()
        .filter(line -> !line.isEmpty())
        .map(Printable::of)
        .map(
            line ->
                ACTIVE.matcher(line).replaceAll(found -> "#" + found.group().codePointAt(0) + ";"))
        .map(line -> ACTIVE_AS_CODE.matcher(line).replaceAll("$0<wbr>"))
        .collect(joining("<br>", "\"", "\""));
  }
}
