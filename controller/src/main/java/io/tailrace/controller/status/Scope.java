package io.tailrace.controller.status;

import io.tailrace.controller.Refusals;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Lookup;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.plan.Blueprint;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The part of a cluster that a request is about. An empty name narrows nothing. */
record Scope(String topology, String node, String agent) {
  boolean hasTopology(String name) {
    return topology.isEmpty() || topology.equals(name);
  }

  boolean has(NodeStatus host) {
    return hasTopology(host.getTopology())
        && (agent.isEmpty() || agent.equals(host.getAgent()))
        && (node.isEmpty() || Nodes.namesOn(host).contains(node));
  }

  /**
   * Refuses a mistyped name, which would otherwise pass for something healthy.
   *
   * @param hosts all of its topology
   */
  void check(ClusterStore store, List<NodeStatus> hosts) throws IOException {
    if (!topology.isEmpty()
        && hosts.isEmpty()
        && Lookup.topology(store, topology).getRevision() == 0) {
      throw Refusals.deleted(topology);
    }
    if (!node.isEmpty()) {
      Set<String> known = new TreeSet<>();
      hosts.forEach(host -> known.addAll(Nodes.namesOn(host)));
      for (TopologyState state : store.topologies()) {
        if (!known.contains(node) && hasTopology(state.getName())) {
          Blueprint blueprint = store.blueprint(state.getName(), state.getRevision());
          blueprint.getNodesList().forEach(each -> known.add(each.getName()));
        }
      }
      if (!known.contains(node)) {
        throw Refusals.notFound("node", node, known);
      }
    }
    if (!agent.isEmpty() && hosts.stream().noneMatch(this::has)) {
      throw store.agents().contains(agent)
          ? Refusals.notNow(agent + " runs no part of " + what())
          : Refusals.notFound("agent", agent, store.agents());
    }
  }

  private String what() {
    if (!node.isEmpty()) {
      return "the node " + node;
    }
    return topology.isEmpty() ? "any topology" : topology;
  }
}
