package io.tailrace.controller.status;

import static java.util.Comparator.comparing;

import com.google.common.collect.Lists;
import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.fleet.Rates;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.TopologySummary;
import io.tailrace.proto.flow.ClusterFlow;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.flow.FlowRequest;
import io.tailrace.proto.flow.HostFlow;
import io.tailrace.proto.flow.Traffic;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.topology.flow.Graphs;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.model.Names;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Works out rates, backlogs and delays from agents' reports, when someone asks. Thread-safe. */
public final class Flows {
  private record Row(NodeStatus host, Traffic traffic) {}

  /** Waits count in whole seconds, so that rows do not change places at every look. */
  private static final Comparator<Row> WORST_FIRST =
      comparing(
              (Row row) -> Nodes.isIll(row.host()) ? row.host().getStateValue() : Integer.MAX_VALUE)
          .thenComparingLong(row -> -row.traffic().getWaitMillis() / 1000)
          .thenComparingDouble(row -> -row.traffic().getEventsInPerSecond())
          .thenComparing(row -> row.host().getAgent())
          .thenComparing(row -> row.host().getTopology());

  private final ClusterStore store;
  private final Presence presence;
  private final Overview overview;

  public Flows(ClusterStore store, Presence presence, Overview overview) {
    this.store = store;
    this.presence = presence;
    this.overview = overview;
  }

  public ClusterFlow flow(FlowRequest request) throws IOException {
    Scope scope = new Scope(request.getTopology(), request.getNode(), request.getAgent());
    List<NodeStatus> hosts = overview.hosts(scope.topology());
    scope.check(store, hosts);
    Map<String, LiveGraph> graphs = new TreeMap<>();
    for (TopologySummary topology : overview.topologies()) {
      if (scope.hasTopology(topology.getName())) {
        graphs.put(topology.getName(), new LiveGraph(shape(topology)));
      }
    }
    List<Row> rows = new ArrayList<>();
    for (NodeStatus host : hosts) {
      LiveGraph graph =
          graphs.computeIfAbsent(
              host.getTopology(),
              unmanaged -> new LiveGraph(FlowGraph.newBuilder().setTopology(unmanaged).build()));
      Traffic traffic = add(host, graph);
      if (scope.has(host)) {
        rows.add(new Row(host, traffic));
      }
    }
    ClusterFlow.Builder flow =
        ClusterFlow.newBuilder()
            .setTimeMillis(System.currentTimeMillis())
            .setTotalHosts(rows.size())
            .addAllStates(Digests.states(Lists.transform(rows, Row::host)));
    Map<String, Delays> delays = new HashMap<>();
    graphs.forEach(
        (name, live) -> {
          FlowGraph graph = live.build();
          flow.addTopologies(graph);
          delays.put(name, new Delays(graph.getNodesList(), graph.getEdgesList()));
        });
    rows.stream()
        .sorted(WORST_FIRST)
        .limit(Integer.toUnsignedLong(request.getMostHosts()))
        .forEach(
            row ->
                flow.addHosts(
                    hostFlow(row, Objects.requireNonNull(delays.get(row.host().getTopology())))));
    return flow.build();
  }

  /** A topology whose revision is damaged is drawn from its hosts' reports alone. */
  public FlowGraph shape(TopologySummary topology) throws IOException {
    int revision = topology.getProblem().isEmpty() ? topology.getRevision() : 0;
    return Graphs.of(store.blueprint(topology.getName(), revision)).toBuilder()
        .setRevision(topology.getRevision())
        .build();
  }

  private Traffic add(NodeStatus host, LiveGraph graph) {
    Optional<Rates> rates = presence.rates(host.getTopology(), host.getAgent());
    return graph.add(host, component -> rates.map(known -> known.of(component)));
  }

  private static HostFlow hostFlow(Row row, Delays delays) {
    NodeStatus host = row.host();
    HostFlow.Builder flow =
        HostFlow.newBuilder()
            .setAgent(host.getAgent())
            .setTopology(host.getTopology())
            .addAllNodes(Nodes.namesOn(host))
            .setState(host.getState())
            .setMuted(host.hasMute())
            .setTraffic(row.traffic())
            .setProblem(host.getDetail());
    if (host.hasReportAgeMillis()) {
      flow.setReportAgeMillis(host.getReportAgeMillis());
    }
    for (ComponentReport component : host.getComponentsList()) {
      if (component.getKind() != ComponentReport.Kind.SOURCE) {
        long wait = Metric.WAIT_MILLIS.of(component);
        flow.setDelayMillis(
            Math.max(
                flow.getDelayMillis(), wait + delays.after(Names.channelOf(component.getName()))));
      }
      if (flow.getProblem().isEmpty() && component.getProblemsCount() > 0) {
        flow.setProblem(component.getName() + ": " + Reports.problem(component));
      }
    }
    return flow.build();
  }
}
