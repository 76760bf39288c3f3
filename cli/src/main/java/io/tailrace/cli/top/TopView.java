package io.tailrace.cli.top;

import io.tailrace.cli.status.Figures;
import io.tailrace.cli.status.States;
import io.tailrace.console.Layout;
import io.tailrace.console.Line;
import io.tailrace.console.Line.Tone;
import io.tailrace.console.Table;
import io.tailrace.console.Terminal;
import io.tailrace.console.Words;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.flow.ClusterFlow;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.flow.FlowNode;
import io.tailrace.proto.flow.HostFlow;
import io.tailrace.proto.flow.StateCount;
import io.tailrace.proto.flow.Traffic;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One frame of {@code ctl top}: topologies, their nodes, and the worst hosts that fit. */
final class TopView {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT);
  private static final int MOST_OUTAGE_LINES = 3;

  /** Headings, a row, and a count of the rest. */
  private static final int LEAST_TABLE_LINES = 3;

  private record Node(String name, FlowNode flow) {}

  private final int room;
  private final int width;
  private final ZoneId zone;

  TopView(Terminal.Size size, ZoneId zone) {
    // The last row is the cursor's.
    room = Math.max(1, size.rows() - 1);
    width = size.columns();
    this.zone = zone;
  }

  List<Line> of(@Nullable ClusterFlow flow, @Nullable Outage outage) {
    List<Line> lines = new ArrayList<>();
    if (outage != null) {
      String text = "No answer since %s: %s".formatted(time(outage.since()), outage.reason());
      Layout.cut(Layout.wrap(text), MOST_OUTAGE_LINES)
          .forEach(line -> lines.add(new Line(line, Tone.ILL)));
    }
    if (flow != null) {
      String time = time(Instant.ofEpochMilli(flow.getTimeMillis()));
      lines.add(
          new Line(
              (outage == null ? time : "As it was at " + time) + "  " + overview(flow),
              Tone.HEADING));
      if (flow.getTopologiesCount() > 0) {
        lines.addAll(first(topologies(flow), room / 4, flow.getTopologiesCount() > 1));
        int forNodes = (room - lines.size()) / 2 - 2;
        if (forNodes >= LEAST_TABLE_LINES) {
          lines.add(Line.BLANK);
          lines.addAll(nodes(flow, forNodes));
          lines.add(Line.BLANK);
        }
        lines.addAll(hosts(flow, room - lines.size()));
      }
    }
    return lines.stream()
        .limit(room)
        .map(line -> new Line(Layout.cut(line.text(), width), line.tone()))
        .toList();
  }

  private String time(Instant instant) {
    return TIME.format(instant.atZone(zone));
  }

  private static String overview(ClusterFlow flow) {
    return flow.getTopologiesCount() == 0
        ? "No topology is applied."
        : States.counted(flow.getStatesList());
  }

  private static List<Line> topologies(ClusterFlow flow) {
    List<Line> lines = new ArrayList<>();
    List<FlowGraph> graphs = new ArrayList<>(flow.getTopologiesList());
    graphs.sort(Comparator.comparingLong(graph -> -graph.getDelayMillis() / 1000));
    for (FlowGraph graph : graphs) {
      Layout.wrap(graph.getTopology() + ": " + Figures.ofWhole(graph))
          .forEach(line -> lines.add(Line.plain(line)));
    }
    return lines;
  }

  private static List<Line> first(List<Line> lines, int most, boolean several) {
    if (lines.size() <= most || !several) {
      return lines;
    }
    List<Line> kept = new ArrayList<>(lines.subList(0, Math.max(0, most - 1)));
    kept.add(Line.plain("and more topologies; name one to see it"));
    return kept;
  }

  /** In the order of the flow; where not all fit, the worst. */
  private List<Line> nodes(ClusterFlow flow, int lines) {
    List<Node> nodes = new ArrayList<>();
    for (FlowGraph graph : flow.getTopologiesList()) {
      String prefix = flow.getTopologiesCount() > 1 ? graph.getTopology() + "/" : "";
      graph.getNodesList().forEach(node -> nodes.add(new Node(prefix + node.getName(), node)));
    }
    int shown = nodes.size() < lines ? nodes.size() : lines - 2;
    if (shown < nodes.size()) {
      nodes.sort(
          Comparator.comparing((Node node) -> tone(node.flow()) != Tone.ILL)
              .thenComparingLong(node -> -node.flow().getTraffic().getWaitMillis() / 1000));
    }
    Table table =
        new Table("NODE", "HEALTHY", "IN/S", "BYTES/S", "OUT/S", "BACKLOG", "WAIT", "DELAY")
            .alignRightFrom(1)
            .within(width);
    for (Node node : nodes.subList(0, shown)) {
      Traffic traffic = node.flow().getTraffic();
      table.row(
          tone(node.flow()),
          node.name(),
          healthy(node.flow()),
          Figures.rate(traffic, traffic.getEventsInPerSecond()),
          traffic.getHasRates() ? Words.bytes(Math.round(traffic.getBytesInPerSecond())) : "-",
          Figures.rate(traffic, traffic.getEventsOutPerSecond()),
          Words.compact((double) traffic.getBacklogEvents()),
          Figures.delay(traffic.getWaitMillis()),
          Figures.delay(node.flow().getDelayMillis()));
    }
    return withRest(table, nodes.size() - shown, "more node");
  }

  private static Tone tone(FlowNode node) {
    return node.getStatesCount() == 0
        ? Tone.DOUBTFUL
        : States.tone(node.getStates(0).getState(), false);
  }

  private static String healthy(FlowNode node) {
    int healthy =
        node.getStatesList().stream()
            .filter(count -> count.getState() == NodeStatus.State.HEALTHY)
            .mapToInt(StateCount::getHosts)
            .sum();
    return healthy + "/" + node.getHosts();
  }

  private List<Line> hosts(ClusterFlow flow, int lines) {
    Table table =
        new Table("AGENT", "NODE", "STATE", "IN/S", "OUT/S", "BACKLOG", "WAIT", "DELAY", "REPORT")
            .alignRightFrom(3)
            .within(width);
    int left = lines - 1;
    int unshown = flow.getTotalHosts();
    Set<String> told = new HashSet<>();
    for (HostFlow host : flow.getHostsList()) {
      boolean tells = !host.getProblem().isEmpty() && told.add(host.getProblem());
      left -= tells ? 2 : 1;
      if (left < (unshown > 1 ? 1 : 0)) {
        break;
      }
      addRow(table, host, flow.getTopologiesCount() > 1);
      if (tells) {
        table.notes(List.of("  " + host.getProblem()));
      }
      unshown--;
    }
    return withRest(table, unshown, "more host");
  }

  private static void addRow(Table table, HostFlow host, boolean severalTopologies) {
    Traffic traffic = host.getTraffic();
    boolean reported = host.hasReportAgeMillis();
    table.row(
        States.tone(host.getState(), host.getMuted()),
        host.getAgent(),
        (severalTopologies ? host.getTopology() + "/" : "") + String.join(",", host.getNodesList()),
        host.getMuted() ? "muted" : Words.of(host.getState()),
        Figures.rate(traffic, traffic.getEventsInPerSecond()),
        Figures.rate(traffic, traffic.getEventsOutPerSecond()),
        reported ? Words.compact((double) traffic.getBacklogEvents()) : "-",
        reported ? Figures.delay(traffic.getWaitMillis()) : "-",
        reported ? Figures.delay(host.getDelayMillis()) : "-",
        reported ? Words.age(host.getReportAgeMillis()) : "none");
  }

  private static List<Line> withRest(Table table, int rest, String noun) {
    List<Line> lines = new ArrayList<>(table.toned());
    if (rest > 0) {
      lines.add(Line.plain("and " + Words.count(rest, noun)));
    }
    return lines;
  }
}
