package io.tailrace.controller.status;

import com.google.common.collect.Maps;
import io.tailrace.console.Backlogs;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.fleet.AgentSession;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.placement.Placements;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Lookup;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.AgentList;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.AgentSummary;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.control.GetTopologyRequest;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.PlanList;
import io.tailrace.proto.control.TopologySummary;
import io.tailrace.proto.flow.DigestRequest;
import io.tailrace.proto.health.TopologyReport;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Answers questions about the cluster as a whole. Thread-safe. */
public final class Overview {
  private static final Comparator<NodeStatus> WORST_FIRST =
      Comparator.comparing((NodeStatus node) -> !Nodes.isIll(node))
          .thenComparing(NodeStatus::getState)
          .thenComparing(NodeStatus::getTopology)
          .thenComparing(NodeStatus::getAgent);

  private final ClusterStore store;
  private final Fleet fleet;
  private final Placements placements;
  private final Nodes nodes;
  private final Function<String, List<String>> markerNotices;

  public Overview(
      ClusterStore store,
      Fleet fleet,
      Placements placements,
      Nodes nodes,
      Function<String, List<String>> markerNotices) {
    this.store = store;
    this.fleet = fleet;
    this.placements = placements;
    this.nodes = nodes;
    this.markerNotices = markerNotices;
  }

  /** In no order: every host of a topology, or of all if the name is empty. */
  List<NodeStatus> hosts(String topology) {
    Scope scope = new Scope(topology, "", "");
    List<NodeStatus> all = new ArrayList<>();
    for (TopologyState state : store.topologies()) {
      if (scope.hasTopology(state.getName())) {
        placements
            .seating(state.getName())
            .agents()
            .forEach(agent -> all.add(nodes.of(state, agent)));
      }
    }
    for (AgentSession session : fleet.sessions()) {
      String agent = session.registration().getAgent();
      for (TopologyReport part :
          fleet.liveReport(agent).map(AgentReport::getTopologiesList).orElse(List.of())) {
        String name = part.getTopology();
        if (scope.hasTopology(name) && !placements.seating(name).agents().contains(agent)) {
          all.add(nodes.of(store.topology(name), agent));
        }
      }
    }
    all.removeIf(node -> node.getState() == NodeStatus.State.STOPPED);
    return all;
  }

  public ClusterStatus status() {
    return status(hosts(""), topologies());
  }

  /** Of the hosts that a request is about, and their topologies. */
  public ClusterStatus status(DigestRequest request) throws IOException {
    Scope scope = new Scope(request.getTopology(), request.getNode(), request.getAgent());
    List<NodeStatus> hosts = hosts(scope.topology());
    scope.check(store, hosts);
    hosts.removeIf(host -> !scope.has(host));
    Set<String> involved = hosts.stream().map(NodeStatus::getTopology).collect(Collectors.toSet());
    boolean someHosts = !hosts.isEmpty() && !(scope.node().isEmpty() && scope.agent().isEmpty());
    Predicate<String> shown = someHosts ? involved::contains : scope::hasTopology;
    return status(hosts, topologies().stream().filter(each -> shown.test(each.getName())).toList());
  }

  public boolean isGroup(String topology, String node) {
    return placements.seating(topology).groups().containsKey(node);
  }

  private static ClusterStatus status(List<NodeStatus> all, List<TopologySummary> topologies) {
    all.sort(WORST_FIRST);
    return ClusterStatus.newBuilder()
        .setHealthy(
            all.stream().noneMatch(Nodes::isIll)
                && topologies.stream().allMatch(topology -> topology.getProblem().isEmpty()))
        .addAllTopologies(topologies)
        .addAllNodes(all)
        .build();
  }

  public List<TopologySummary> topologies() {
    return store.topologies().stream()
        .filter(
            state ->
                state.getRevision() != 0 || !placements.seating(state.getName()).agents().isEmpty())
        .map(this::summary)
        .toList();
  }

  public Revision revision(GetTopologyRequest request) throws IOException {
    TopologyState state = Lookup.topology(store, request.getTopology());
    int number = request.getRevision() == 0 ? state.getRevision() : request.getRevision();
    if (number == 0) {
      throw Refusals.deleted(state.getName());
    }
    return store
        .revision(state.getName(), number)
        .orElseThrow(
            () -> Refusals.notFound("revision of " + state.getName(), Integer.toString(number)))
        .toBuilder()
        .clearBlueprint()
        .build();
  }

  /** Every agent that has registered and has these labels. */
  public AgentList agents(Map<String, String> labels) {
    return agents(
        store.agents().stream()
            .map(store::assignment)
            .filter(
                agent ->
                    Records.hasRegistered(agent)
                        && agent.getLabelsMap().entrySet().containsAll(labels.entrySet()))
            .map(Assignment::getAgent)
            .sorted()
            .toList());
  }

  public AgentList agents(List<String> names) {
    return AgentList.newBuilder().addAllAgents(names.stream().map(this::agent).toList()).build();
  }

  public AgentSummary agent(String name) {
    Assignment assignment = store.assignment(name);
    AgentSummary.Builder agent =
        AgentSummary.newBuilder()
            .setName(name)
            .setAddress(assignment.getAddress())
            .setVersion(assignment.getVersion())
            .putAllLabels(assignment.getLabelsMap())
            .setDrained(assignment.getDrained())
            .addAllTopologies(topologiesOf(assignment))
            .setBacklogEvents(
                fleet.lastReport(name).getTopologiesList().stream()
                    .flatMap(part -> part.getComponentsList().stream())
                    .filter(Reports::isChannel)
                    .mapToLong(Backlogs::events)
                    .sum());
    if (Records.isMuted(assignment)) {
      agent.setMute(assignment.getMute());
    }
    fleet
        .session(name)
        .ifPresent(
            session -> {
              agent.setConnected(session.isConnected());
              session
                  .report()
                  .ifPresent(report -> agent.setReportAgeMillis(session.silence().toMillis()));
            });
    return agent.build();
  }

  public PlanList plans(String agent) {
    if (!store.agents().contains(agent)) {
      throw Refusals.notFound("agent", agent, store.agents());
    }
    Assignment assignment = store.assignment(agent);
    return PlanList.newBuilder()
        .addAllPlans(
            topologiesOf(assignment).stream()
                .map(topology -> store.plan(assignment, topology).plan())
                .toList())
        .build();
  }

  private TopologySummary summary(TopologyState state) {
    Seating seating = placements.seating(state.getName());
    TopologySummary.Builder summary =
        TopologySummary.newBuilder()
            .setName(state.getName())
            .setRevision(state.getRevision())
            .setHosts(
                (int)
                    seating.seats().values().stream()
                        .filter(seat -> !seat.nodes().isEmpty())
                        .count())
            .setRollout(state.getRollout())
            .setProblem(seating.problem());
    seating
        .groups()
        .forEach(
            (group, hosts) -> {
              if (hosts == 0) {
                summary.addNotices("no agent has the labels of the group " + group);
              }
            });
    state
        .getPausedSinksList()
        .forEach(sink -> summary.addNotices(sink + " is paused, until 'ctl resume " + sink + "'"));
    return summary.addAllNotices(markerNotices.apply(state.getName())).build();
  }

  private static List<String> topologiesOf(Assignment assignment) {
    return Maps.filterValues(assignment.getPlanHashesMap(), hash -> !hash.isEmpty())
        .keySet()
        .stream()
        .sorted()
        .toList();
  }
}
