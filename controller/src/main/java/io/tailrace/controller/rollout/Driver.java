package io.tailrace.controller.rollout;

import io.tailrace.console.Words;
import io.tailrace.controller.status.Nodes;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.cluster.Deployment;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves one topology toward its stored state. It looks only at what is stored and what agents
 * report, so a new leader goes on from wherever the last one was.
 */
final class Driver {
  private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

  private final String name;
  private final ClusterStore store;
  private final Assigner assigner;
  private final Departures departures;
  private final Supplier<Judge> judges;
  private Judge judge;

  Driver(String name, ClusterStore store, Nodes nodes, Assigner assigner, Supplier<Judge> judges) {
    this.name = name;
    this.store = store;
    this.assigner = assigner;
    this.departures = new Departures(store, nodes, assigner);
    this.judges = judges;
    this.judge = judges.get();
  }

  /** Hands the assigner what each agent that the rollout has reached is to run. */
  void release() throws IOException {
    followAddresses();
    TopologyState state = store.topology(name);
    for (Placement placement : state.getWanted().getPlacementsList()) {
      if (States.hasReached(state, placement)) {
        assigner.assign(placement.getAgent(), name, placement.getPlanHash());
      }
    }
    departures.release(state);
  }

  /** Takes the next transition, if one is due, and returns whether it did. */
  boolean advance() throws IOException {
    TopologyState state = store.topology(name);
    Set<String> gone = departures.gone(state);
    if (!gone.isEmpty()) {
      forget(gone);
      store.put(States.withoutLeavers(state, gone));
      return true;
    }
    Rollout rollout = state.getRollout();
    if (!States.isActive(rollout)) {
      return false;
    }
    Judge.Verdict verdict = judge.judge(state);
    if (!verdict.culprits().isEmpty()) {
      forget(rollout.getAdoptedList());
      changePhase(States.rollBack(state, verdict.culprits()));
    } else if (verdict.waiting()) {
      return false;
    } else if (States.hasReachedLeavers(state)) {
      changePhase(States.finish(state, verdict.faults()));
    } else {
      store.put(States.nextStage(state));
    }
    return true;
  }

  /** Plans the same revision again when an agent first registers, or comes back elsewhere. */
  private void followAddresses() throws IOException {
    TopologyState state = store.topology(name);
    Deployment wanted = state.getWanted();
    if (wanted.getPlacementsList().stream()
        .allMatch(
            placement -> placement.getAddress().equals(assigner.address(placement.getAgent())))) {
      return;
    }
    Topology topology =
        Admission.read(name, store.revision(name, wanted.getRevision()).getSource());
    Compiled compiled = Compiled.of(topology, wanted.getRevision(), assigner::address);
    store.put(
        state.toBuilder().setWanted(compiled.deployment()).build(),
        compiled.plans().values(),
        Optional.empty());
  }

  private void forget(Collection<String> agents) throws IOException {
    agents.forEach(agent -> assigner.forget(agent, name));
    assigner.flush();
  }

  private void changePhase(TopologyState next) throws IOException {
    store.put(next);
    judge = judges.get();
    Rollout rollout = next.getRollout();
    LOG.info("Rollout {} of {}: {}", rollout.getId(), name, Words.of(rollout.getPhase()));
    if (!States.isActive(rollout)) {
      for (Fault fault : rollout.getFaultsList()) {
        String where = (fault.getAgent() + " " + fault.getComponent()).strip();
        LOG.warn("{}: {}", name, Printable.of(where + ": " + fault.getCause()));
      }
    }
  }
}
