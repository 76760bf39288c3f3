package io.tailrace.controller.rollout;

import static io.tailrace.controller.rollout.Verdict.fault;

import io.tailrace.controller.Parts;
import io.tailrace.controller.fleet.Reports;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Fault.Kind;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.proto.control.Finding;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.plan.Features;
import io.tailrace.topology.plan.Planner;
import io.tailrace.topology.plan.Plans;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Has each agent whose plan would change try the new one, before anything is stored. */
final class Preflight {
  /** Agents give up on a probe sooner. */
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(35);

  private final Parts parts;
  private final String topology;
  private final Planner proposed;
  private final Map<String, Plan> unasked = new TreeMap<>();
  private final Map<String, CompletableFuture<AgentReply>> asked = new TreeMap<>();
  private final int hosts;
  final List<Fault> faults = new ArrayList<>();
  final List<Fault> warnings = new ArrayList<>();

  Preflight(Parts parts, TopologyState state, Planner proposed, Set<String> paused)
      throws IOException {
    this.parts = parts;
    this.proposed = proposed;
    this.topology = state.getName();
    Planner running =
        parts.rosters().preview(parts.store().blueprint(topology, state.getRevision()));
    IdentityHashMap<Plan, Plan> sealed = new IdentityHashMap<>();
    for (String agent : proposed.agents()) {
      Plan plan = proposed.planOf(agent);
      if (!Records.hasRegistered(parts.store().assignment(agent))) {
        // Should it connect meanwhile, this plan would still lack its address.
        warnings.add(fault(Kind.ABSENT, agent, "", "not checked: it has not connected yet"));
      } else if (plan.getSourcesCount() > 0 && !plan.equals(running.planOrNone(agent))) {
        unasked.put(agent, sealed.computeIfAbsent(plan, unused -> sealed(plan, paused)));
      }
    }
    hosts = unasked.size();
  }

  int hosts() {
    return hosts;
  }

  /** Returns whether every agent has answered that is going to. */
  boolean poll() {
    unasked.entrySet().removeIf(entry -> ask(entry.getKey(), entry.getValue()));
    if (!unasked.isEmpty() || !asked.values().stream().allMatch(CompletableFuture::isDone)) {
      return false;
    }
    asked.forEach(this::hear);
    asked.clear();
    return true;
  }

  private static Plan sealed(Plan plan, Set<String> paused) {
    Plan.Builder next = plan.toBuilder();
    next.getChannelsBuilderList()
        .forEach(channel -> channel.setPaused(paused.contains(channel.getName())));
    return next.addAllFeatures(Features.of(next.build())).build();
  }

  /** Returns false for an agent that is worth waiting for. */
  private boolean ask(String agent, Plan plan) {
    Optional<String> absence = parts.presence().absence(agent);
    if (absence.isPresent() && parts.presence().isExpected(agent)) {
      return false;
    }
    Optional<Fault> excuse =
        absence
            .map(why -> fault(Kind.ABSENT, agent, "", "not checked: " + why))
            .or(
                () ->
                    parts
                        .presence()
                        .lack(agent, plan.getFeaturesList())
                        .map(why -> fault(Kind.OUTDATED, agent, "", why)));
    excuse.ifPresentOrElse(
        warnings::add,
        () ->
            asked.put(
                agent,
                parts
                    .fleet()
                    .ask(agent, ControllerMessage.newBuilder().setCheck(plan), ANSWER_TIMEOUT)));
    return true;
  }

  private void hear(String agent, CompletableFuture<AgentReply> reply) {
    if (reply.isCompletedExceptionally()) {
      warnings.add(fault(Kind.ABSENT, agent, "", "not checked: the agent did not answer"));
      return;
    }
    for (Finding finding : reply.join().getFindingsList()) {
      boolean stops =
          !finding.getAdvisory()
              && !Records.isMuted(parts.store().assignment(agent))
              && !failsAnyway(agent, finding.getComponent());
      (stops ? faults : warnings)
          .add(fault(Kind.REFUSED, agent, finding.getComponent(), finding.getCause()));
    }
  }

  /** What fails already, or sends to an agent that is away, must not block a change. */
  private boolean failsAnyway(String agent, String component) {
    return Plans.sinks(proposed.planOf(agent))
            .filter(sink -> sink.getName().equals(component) && sink.hasPeer())
            .map(Component::getPeer)
            .anyMatch(
                peer ->
                    peer.getIdentity().isEmpty() || !parts.presence().isPresent(peer.getAgent()))
        || parts.fleet().components(topology, agent).stream()
            .anyMatch(part -> part.getName().equals(component) && Reports.hasProblem(part));
  }
}
