package io.tailrace.controller.rollout;

import io.tailrace.console.Words;
import io.tailrace.controller.Parts;
import io.tailrace.controller.placement.Pauses;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one topology's rollout from wave to wave, and to its end. */
final class Driver {
  private static final Logger LOG = LoggerFactory.getLogger(Driver.class);

  private final String name;
  private final Parts parts;
  private final ClusterStore store;
  private Timers timers = new Timers();
  private DeliveryGate gate;
  private String waitingFor = "";

  Driver(String name, Parts parts) {
    this.name = name;
    this.parts = parts;
    this.store = parts.store();
    gate = new DeliveryGate(parts, 0);
  }

  String waitingFor() {
    return waitingFor;
  }

  /**
   * Takes the next step, if one is due, and returns whether it did. Placements must be up to date.
   */
  boolean advance() throws IOException {
    TopologyState state = store.topology(name);
    Seating seating = parts.placements().seating(name);
    if (!Records.isActive(state.getRollout()) || !seating.problem().isEmpty()) {
      waitingFor = seating.problem();
      return false;
    }
    Wave wave = Wave.latest(state, seating, store);
    Verdict verdict = new Verdict(state, hasOtherPlansToGoBackTo(state.getRollout()));
    new Judge(parts, timers, state, verdict).judge(seating, wave);
    if (verdict.nextWaveWaitsFor().isEmpty()
        && state.getRollout().getPhase() == Rollout.Phase.ROLLING_OUT) {
      gate = gate.wave() == wave.number() ? gate : new DeliveryGate(parts, wave.number());
      gate.look(state, seating, wave, verdict);
    }
    if (!verdict.culprits.isEmpty()) {
      changePhase(States.rollBack(state, verdict.culprits, ""));
      return true;
    }
    waitingFor = verdict.nextWaveWaitsFor();
    return waitingFor.isEmpty()
        && !state.getRollout().getPaused()
        && goOn(state, seating, wave, verdict);
  }

  void changePhase(TopologyState next) throws IOException {
    store.put(next);
    timers = new Timers();
    gate = new DeliveryGate(parts, 0);
    waitingFor = "";
    Rollout rollout = next.getRollout();
    LOG.info("Rollout {} of {}: {}", rollout.getId(), name, Words.of(rollout.getPhase()));
    if (!Records.isActive(rollout)) {
      for (Fault fault : rollout.getFaultsList()) {
        String where = (fault.getAgent() + " " + fault.getComponent()).strip();
        LOG.warn("{}: {}", name, Printable.of(where + ": " + fault.getCause()));
      }
    }
  }

  private boolean goOn(TopologyState state, Seating seating, Wave wave, Verdict verdict)
      throws IOException {
    Waves waves = new Waves(parts, state, seating);
    SortedMap<String, List<String>> groups = waves.unreached();
    if (groups.isEmpty()) {
      waitingFor = verdict.endWaitsFor();
      if (waitingFor.isEmpty()) {
        changePhase(
            States.finish(withoutStalePauses(state, seating), verdict.faults, verdict.skipped));
      }
      return waitingFor.isEmpty();
    }
    if (wave.number() > 0
        && verdict.wouldUndo(Fault.Kind.ABSENT)
        && !parts.presence().isAnyPresent(seating.agents())) {
      // They may well reach ZooKeeper, and would all take a change that nobody has seen work.
      waitingFor = "any host to connect";
      return false;
    }
    waves.start(wave.number() + 1, groups, verdict);
    waitingFor = verdict.nextWaveWaitsFor();
    return parts.assigner().hasChanges();
  }

  /** Neither withdrawing a first revision nor going back to the same plans mends a failure. */
  private boolean hasOtherPlansToGoBackTo(Rollout rollout) throws IOException {
    return rollout.getEarlierRevision() != 0
        && !store
            .blueprint(name, rollout.getEarlierRevision())
            .equals(store.blueprint(name, rollout.getRevision()));
  }

  /** A renamed sink is paused under both names until the rollout has settled on one. */
  private TopologyState withoutStalePauses(TopologyState state, Seating seating)
      throws IOException {
    Set<String> sinks = new HashSet<>();
    store
        .blueprint(name, state.getRevision())
        .getNodesList()
        .forEach(node -> node.getChannelsList().forEach(channel -> sinks.add(channel.getName())));
    for (String agent : seating.agents()) {
      store
          .plan(store.assignment(agent), name)
          .plan()
          .getChannelsList()
          .forEach(channel -> sinks.add(channel.getName()));
    }
    return state.toBuilder()
        .clearPausedSinks()
        .addAllPausedSinks(
            Pauses.of(state, store).stream().filter(sinks::contains).sorted().toList())
        .build();
  }
}
