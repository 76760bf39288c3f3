package io.tailrace.controller.rollout;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.cluster.Leaver;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.Problem;
import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.model.Source;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.plan.Plans;
import io.tailrace.topology.plan.Succession;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** Refuses a revision for what only the cluster's state can tell, before any agent sees it. */
final class Admission {
  private static final int MOST_MISTAKES = 20;

  private final ClusterStore store;

  Admission(ClusterStore store) {
    this.store = store;
  }

  static Topology read(String fileName, String source) {
    Reading reading = TopologyFiles.readYaml(fileName, source);
    return reading
        .topology()
        .orElseThrow(
            () ->
                refusal(
                    fileName + " is not valid:",
                    reading.problems().stream()
                        .filter(Problem::isError)
                        .map(Problem::toString)
                        .toList()));
  }

  void check(String topology, Compiled compiled) throws IOException {
    Map<String, Set<String>> others = plansOfOthers(topology);
    List<String> mistakes = new ArrayList<>();
    for (Map.Entry<String, Plan> entry : compiled.plans().entrySet()) {
      String agent = entry.getKey();
      Plan plan = entry.getValue();
      String assigned = store.assignment(agent).getPlanHashesOrDefault(topology, "");
      if (assigned.equals(Plans.hash(plan))) {
        continue;
      }
      if (!assigned.isEmpty()) {
        Succession.between(store.plan(assigned), plan)
            .ambiguities()
            .forEach(ambiguity -> mistakes.add(agent + ": " + ambiguity.message()));
      }
      for (String hash : others.getOrDefault(agent, Set.of())) {
        clashes(plan, store.plan(hash)).forEach(clash -> mistakes.add(agent + ": " + clash));
      }
    }
    if (!mistakes.isEmpty()) {
      throw refusal(topology + " was not applied:", mistakes.stream().distinct().toList());
    }
  }

  /** By agent, every plan of another topology that it runs, is moving to or may go back to. */
  private Map<String, Set<String>> plansOfOthers(String topology) {
    Map<String, Set<String>> hashes = new HashMap<>();
    BiConsumer<String, String> add =
        (agent, hash) -> {
          if (!hash.isEmpty()) {
            hashes.computeIfAbsent(agent, unused -> new TreeSet<>()).add(hash);
          }
        };
    for (TopologyState other : store.topologies()) {
      if (other.getName().equals(topology)) {
        continue;
      }
      Stream.of(other.getWanted(), other.getFallback())
          .flatMap(deployment -> deployment.getPlacementsList().stream())
          .forEach(placement -> add.accept(placement.getAgent(), placement.getPlanHash()));
      for (Leaver leaver : other.getLeaversList()) {
        String agent = leaver.getAgent();
        add.accept(agent, store.assignment(agent).getPlanHashesOrDefault(other.getName(), ""));
      }
    }
    return hashes;
  }

  private static List<String> clashes(Plan plan, Plan other) {
    List<String> clashes = new ArrayList<>();
    for (Source ours : listeners(plan)) {
      for (Source theirs : listeners(other)) {
        if (ours.port().equals(theirs.port()) && overlap(ours, theirs)) {
          clashes.add(
              "source '%s' listens on port %d, as does '%s' of the topology %s"
                  .formatted(
                      ours.name(), ours.port().orElseThrow(), theirs.name(), other.getTopology()));
        }
      }
    }
    return clashes;
  }

  private static List<Source> listeners(Plan plan) {
    return plan.getSourcesList().stream()
        .map(source -> new Source(source.getSource(), 0, false))
        .filter(source -> source.port().isPresent())
        .toList();
  }

  private static boolean overlap(Source one, Source other) {
    return Addresses.overlap(one.bind().orElse("0.0.0.0"), other.bind().orElse("0.0.0.0"));
  }

  /** Kept short, since a status travels in headers, which are limited. */
  private static StatusRuntimeException refusal(String heading, List<String> mistakes) {
    StringBuilder text = new StringBuilder(heading);
    mistakes.stream().limit(MOST_MISTAKES).forEach(mistake -> text.append("\n  ").append(mistake));
    if (mistakes.size() > MOST_MISTAKES) {
      text.append("\n  and ").append(mistakes.size() - MOST_MISTAKES).append(" more");
    }
    return Status.INVALID_ARGUMENT.withDescription(text.toString()).asRuntimeException();
  }
}
