package io.tailrace.controller.rollout;

import io.tailrace.controller.fleet.AgentSession;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.Registration;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers changes to agents' znodes, and writes each znode once, with a new generation. */
final class Assigner {
  private final ClusterStore store;
  private final Fleet fleet;
  private final Map<String, Assignment.Builder> changed = new TreeMap<>();

  Assigner(ClusterStore store, Fleet fleet) {
    this.store = store;
    this.fleet = fleet;
  }

  /** Gives each connected agent its name, and notes its address. */
  void enrol() {
    for (AgentSession session : fleet.sessions()) {
      Registration registration = session.registration();
      Assignment stored = store.assignment(registration.getAgent());
      if (!stored.getStateId().equals(registration.getStateId())
          || !stored.getAddress().equals(registration.getAddress())) {
        change(registration.getAgent())
            .setStateId(registration.getStateId())
            .setAddress(registration.getAddress());
      }
    }
  }

  /** Empty if the agent has never registered. */
  String address(String agent) {
    Assignment.Builder pending = changed.get(agent);
    return pending == null ? store.assignment(agent).getAddress() : pending.getAddress();
  }

  /** An empty hash stops the topology. */
  void assign(String agent, String topology, String hash) {
    if (!hash.equals(store.assignment(agent).getPlanHashesMap().get(topology))) {
      change(agent).putPlanHashes(topology, hash);
    }
  }

  /** Leaves the topology as it is on the agent, running or not. */
  void forget(String agent, String topology) {
    if (store.assignment(agent).containsPlanHashes(topology)) {
      change(agent).removePlanHashes(topology);
    }
  }

  /** Makes the agent try again what it has refused or ignored. */
  void renew(String agent) {
    change(agent);
  }

  void flush() throws IOException {
    List<Assignment> assignments = changed.values().stream().map(this::nextGeneration).toList();
    changed.clear();
    store.put(assignments);
  }

  private Assignment.Builder change(String agent) {
    return changed.computeIfAbsent(agent, unused -> store.assignment(agent).toBuilder());
  }

  /** After ZooKeeper is restored from a backup, an agent has seen generations that it forgot. */
  private Assignment nextGeneration(Assignment.Builder assignment) {
    long seen =
        fleet
            .liveReport(assignment.getAgent())
            .filter(report -> report.getClusterId().equals(store.clusterId()))
            .map(AgentReport::getGeneration)
            .orElse(0L);
    return assignment.setGeneration(Math.max(seen, assignment.getGeneration()) + 1).build();
  }
}
