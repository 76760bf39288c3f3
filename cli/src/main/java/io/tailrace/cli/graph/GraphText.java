package io.tailrace.cli.graph;

import com.google.common.base.Strings;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import io.tailrace.cli.status.Figures;
import io.tailrace.console.Layout;
import io.tailrace.console.Line;
import io.tailrace.console.Line.Tone;
import io.tailrace.console.Words;
import io.tailrace.proto.flow.FlowComponent;
import io.tailrace.proto.flow.FlowEdge;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.flow.FlowNode;
import io.tailrace.proto.health.ComponentReport.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Graphs as text: upstream first, with an arrow into each source and out of each sink. */
final class GraphText {
  private static final int WIDEST_NAME_COLUMN = 16;
  private static final String IN = "<--";
  private static final String OUT = "-->";
  private static final String STANDBY = "..>";

  private final List<Line> lines = new ArrayList<>();
  private final FlowGraph graph;
  private final Captions captions;
  private final int nameWidth;
  private final SetMultimap<String, String> senders = LinkedHashMultimap.create();

  private GraphText(FlowGraph graph) {
    this.graph = graph;
    captions = new Captions(graph);
    nameWidth =
        graph.getNodesList().stream()
            .flatMap(
                node ->
                    node.getComponentsList().stream()
                        .map(component -> Captions.shortName(node, component.getName())))
            .mapToInt(String::length)
            .filter(length -> length <= WIDEST_NAME_COLUMN)
            .max()
            .orElse(0);
    graph.getEdgesList().forEach(edge -> senders.put(receiver(edge), edge.getFromNode()));
  }

  static List<Line> of(List<FlowGraph> graphs) {
    if (graphs.isEmpty()) {
      return List.of(Line.plain("No topology is applied."));
    }
    List<Line> lines = new ArrayList<>();
    for (FlowGraph graph : graphs) {
      if (!lines.isEmpty()) {
        lines.add(Line.BLANK);
      }
      lines.addAll(new GraphText(graph).lines());
    }
    return lines;
  }

  private List<Line> lines() {
    add(Tone.HEADING, Layout.wrap(captions.title()));
    for (FlowNode node : graph.getNodesList()) {
      lines.add(Line.BLANK);
      add(Tone.HEADING, Layout.wrap(captions.of(node)));
      for (FlowComponent component : node.getComponentsList()) {
        if (component.getKind() == Kind.SOURCE) {
          addSource(node, component);
        } else {
          addSink(node, component);
        }
        Tone tone = component.getFailingHosts() > 0 ? Tone.ILL : Tone.PLAIN;
        Captions.remarks(component).forEach(remark -> addUnder(tone, remark));
      }
    }
    return lines;
  }

  private void addSource(FlowNode node, FlowComponent source) {
    String name = Captions.shortName(node, source.getName());
    Set<String> from = senders.get(node.getName() + "." + name);
    addArrow(
        name,
        IN,
        Captions.origin(source) + (from.isEmpty() ? "" : ", from " + Words.some(from, 8)),
        Figures.ofHop(source.getTraffic()));
  }

  private void addSink(FlowNode node, FlowComponent sink) {
    String name = Captions.shortName(node, sink.getName());
    List<FlowEdge> edges = captions.edgesOf(node, sink);
    if (edges.isEmpty()) {
      String target = sink.getType().isEmpty() ? "no sink" : sink.getType();
      addArrow(name, OUT, target, Figures.ofHop(sink.getTraffic()));
    }
    for (FlowEdge edge : edges) {
      addArrow(
          name,
          edge.getStandby() ? STANDBY : OUT,
          Captions.ownName(edge).map(own -> own + ": ").orElse("")
              + (edge.getToNode().isEmpty() ? Captions.destination(edge) : receiver(edge))
              + (edge.getStandby() ? ", on standby" : ""),
          Figures.ofHop(edge.getTraffic()));
      name = "";
    }
    long sources =
        node.getComponentsList().stream()
            .filter(part -> part.getKind() == Kind.SOURCE && !part.getRemoved())
            .count();
    if (sink.getSourcesCount() < sources && !sink.getRemoved()) {
      List<String> own =
          Lists.transform(sink.getSourcesList(), each -> Captions.shortName(node, each));
      addUnder(
          Tone.PLAIN, own.isEmpty() ? "from no source" : "only from " + String.join(", ", own));
    }
  }

  private static String receiver(FlowEdge edge) {
    String prefix = edge.getToNode() + ".";
    return edge.getToSource().startsWith(prefix) ? edge.getToSource() : prefix + edge.getToSource();
  }

  private void addArrow(String name, String arrow, String text, String figures) {
    String start = "  " + Strings.padEnd(name, nameWidth, ' ') + " " + arrow + " ";
    add(Tone.PLAIN, Layout.wrap(start, text, indent()));
    if (!figures.isEmpty()) {
      addUnder(Tone.PLAIN, figures);
    }
  }

  private void addUnder(Tone tone, String text) {
    add(tone, Layout.wrap(indent(), text, indent() + "  "));
  }

  private String indent() {
    return " ".repeat(nameWidth + OUT.length() + 4);
  }

  private void add(Tone tone, List<String> texts) {
    texts.forEach(text -> lines.add(new Line(text, tone)));
  }
}
