package io.tailrace.controller.rollout;

import io.tailrace.proto.cluster.Deployment;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.model.Node;
import io.tailrace.topology.model.Sink;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.plan.Planner;
import io.tailrace.topology.plan.Plans;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/**
 * A revision, planned for the agents' addresses.
 *
 * @param plans by agent
 */
record Compiled(Deployment deployment, Map<String, Plan> plans) {
  /** The address that is planned with until an agent registers. No name server resolves it. */
  private static final String UNKNOWN_DOMAIN = ".invalid";

  /** {@code addresses} gives an empty one for an agent that has never registered. */
  static Compiled of(Topology topology, int revision, UnaryOperator<String> addresses) {
    Map<String, Plan> plans =
        Planner.plan(
            topology,
            agent ->
                addresses.apply(agent).isEmpty() ? agent + UNKNOWN_DOMAIN : addresses.apply(agent));
    Map<String, Set<String>> senders = senders(topology);
    Deployment.Builder deployment = Deployment.newBuilder().setRevision(revision);
    List<List<String>> stages = Planner.stages(topology);
    Set<String> upstream = new HashSet<>(plans.keySet());
    for (int stage = 0; stage < stages.size(); stage++) {
      // Nodes that send to each other share a stage, and must not wait for each other to drain.
      stages.get(stage).forEach(upstream::remove);
      for (String agent : stages.get(stage)) {
        deployment
            .addPlacementsBuilder()
            .setAgent(agent)
            .setAddress(addresses.apply(agent))
            .setPlanHash(Plans.hash(Objects.requireNonNull(plans.get(agent))))
            .setStage(stage)
            .addAllSenders(
                senders.getOrDefault(agent, Set.of()).stream().filter(upstream::contains).toList());
      }
    }
    return new Compiled(deployment.build(), plans);
  }

  private static Map<String, Set<String>> senders(Topology topology) {
    Map<String, String> nodeOfSource = new HashMap<>();
    for (Node node : topology.nodes()) {
      node.sources().forEach(source -> nodeOfSource.put(source.name(), node.name()));
    }
    Map<String, Set<String>> senders = new HashMap<>();
    for (Node node : topology.nodes()) {
      node.channels().stream()
          .flatMap(channel -> channel.sinks().stream())
          .map(Sink::receiver)
          .filter(Objects::nonNull)
          .map(nodeOfSource::get)
          .forEach(
              receiver ->
                  senders.computeIfAbsent(receiver, unused -> new TreeSet<>()).add(node.name()));
    }
    return senders;
  }
}
