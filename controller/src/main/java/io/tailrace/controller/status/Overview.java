package io.tailrace.controller.status;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tailrace.controller.fleet.AgentSession;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.Leaver;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.AgentList;
import io.tailrace.proto.control.AgentSummary;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.PlanList;
import io.tailrace.proto.control.TopologySummary;
import io.tailrace.proto.health.TopologyReport;
import java.io.IOException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Answers questions about the cluster as a whole. */
public final class Overview {
  private static final Comparator<NodeStatus> WORST_FIRST =
      Comparator.comparing(NodeStatus::getState)
          .thenComparing(NodeStatus::getTopology)
          .thenComparing(NodeStatus::getAgent);

  private record Node(String topology, String agent) {}

  private final ClusterStore store;
  private final Fleet fleet;
  private final Nodes nodes;

  public Overview(ClusterStore store, Fleet fleet, Nodes nodes) {
    this.store = store;
    this.fleet = fleet;
    this.nodes = nodes;
  }

  public ClusterStatus status() {
    Map<Node, NodeStatus> all = new HashMap<>();
    for (TopologyState state : store.topologies()) {
      String name = state.getName();
      for (Placement placement : state.getWanted().getPlacementsList()) {
        all.put(new Node(name, placement.getAgent()), nodes.of(name, placement));
      }
      for (Leaver leaver : state.getLeaversList()) {
        all.put(new Node(name, leaver.getAgent()), nodes.of(name, leaver));
      }
    }
    for (AgentSession session : fleet.sessions()) {
      String agent = session.registration().getAgent();
      for (String topology : reportedTopologies(agent)) {
        all.computeIfAbsent(new Node(topology, agent), unused -> nodes.ofStray(topology, agent));
      }
    }
    List<NodeStatus> sorted =
        all.values().stream()
            .filter(node -> node.getState() != NodeStatus.State.STOPPED)
            .sorted(WORST_FIRST)
            .toList();
    return ClusterStatus.newBuilder()
        .setHealthy(
            sorted.stream()
                .allMatch(node -> node.getStateValue() >= NodeStatus.State.LEAVING_VALUE))
        .addAllTopologies(topologies())
        .addAllNodes(sorted)
        .build();
  }

  public List<TopologySummary> topologies() {
    return store.topologies().stream()
        .filter(state -> state.hasWanted() || state.getLeaversCount() > 0)
        .map(
            state ->
                TopologySummary.newBuilder()
                    .setName(state.getName())
                    .setRevision(state.getWanted().getRevision())
                    .setNodes(state.getWanted().getPlacementsCount())
                    .setRollout(state.getRollout())
                    .build())
        .toList();
  }

  public Revision revision(String topology) throws IOException {
    TopologyState state = store.topology(topology);
    if (!state.hasWanted()) {
      throw notFound("topology", topology);
    }
    return store.revision(topology, state.getWanted().getRevision());
  }

  /** Every agent that has ever registered. */
  public AgentList agents() {
    AgentList.Builder list = AgentList.newBuilder();
    for (String name : registered()) {
      Assignment assignment = store.assignment(name);
      AgentSummary.Builder agent =
          list.addAgentsBuilder()
              .setName(name)
              .setAddress(assignment.getAddress())
              .addAllTopologies(plansOf(assignment).keySet());
      fleet
          .session(name)
          .ifPresent(
              session -> {
                agent
                    .setConnected(session.isConnected())
                    .setVersion(session.registration().getVersion());
                session
                    .report()
                    .ifPresent(report -> agent.setReportAgeMillis(session.silence().toMillis()));
              });
    }
    return list.build();
  }

  public PlanList plans(String agent) throws IOException {
    if (!store.agents().contains(agent)) {
      throw notFound("agent", agent);
    }
    PlanList.Builder plans = PlanList.newBuilder();
    for (String hash : plansOf(store.assignment(agent)).values()) {
      plans.addPlans(store.plan(hash));
    }
    return plans.build();
  }

  /** The one agent named, or with an empty name all that are connected or have a part to play. */
  public List<String> holders(String agent) {
    List<String> registered = registered();
    if (agent.isEmpty()) {
      return registered.stream()
          .filter(
              name ->
                  fleet.liveReport(name).isPresent()
                      || store.assignment(name).getPlanHashesCount() > 0)
          .toList();
    }
    if (!registered.contains(agent)) {
      throw notFound("agent", agent);
    }
    return List.of(agent);
  }

  public static StatusRuntimeException notFound(String kind, String name) {
    return Status.NOT_FOUND
        .withDescription("there is no " + kind + " named '" + name + "'")
        .asRuntimeException();
  }

  private List<String> registered() {
    return store.agents().stream()
        .filter(name -> !store.assignment(name).getStateId().isEmpty())
        .sorted()
        .toList();
  }

  private List<String> reportedTopologies(String agent) {
    return fleet.liveReport(agent).stream()
        .flatMap(report -> report.getTopologiesList().stream())
        .map(TopologyReport::getTopology)
        .toList();
  }

  private static Map<String, String> plansOf(Assignment assignment) {
    Map<String, String> plans = new TreeMap<>(assignment.getPlanHashesMap());
    plans.values().removeIf(String::isEmpty);
    return plans;
  }
}
