package io.tailrace.controller.rollout;

import com.google.common.base.Stopwatch;
import io.tailrace.controller.Parts;
import io.tailrace.controller.placement.Seat;
import io.tailrace.controller.placement.Seating;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.TopologyState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Holds a wave until its data is seen to arrive: first its own hosts must deliver, and then each
 * stage downstream, in a report that is newer than the last stage's.
 */
final class DeliveryGate {
  private static final Duration ASKING_PAUSE = Duration.ofMillis(200);
  private static final int OWN_HOSTS = Seat.LAST_STAGE;
  private static final int PASSED = -1;

  private final Parts parts;
  private final int wave;
  private final Set<String> passed = new HashSet<>();
  private final Stopwatch watched = Stopwatch.createUnstarted();
  private final List<Fault> faults = new ArrayList<>();
  private int stage;
  private long markNanos;
  private long nextAskNanos;
  private boolean delivered;
  private boolean soaked;

  DeliveryGate(Parts parts, int wave) {
    this.parts = parts;
    this.wave = wave;
  }

  int wave() {
    return wave;
  }

  /** To be asked only while every host that the rollout has reached runs its plan. */
  void look(TopologyState state, Seating seating, Wave latest, Verdict verdict) {
    if (latest.agents().isEmpty()) {
      return;
    }
    long soakMillis = state.getRollout().getPace().getSoakMillis();
    if (!watched.isRunning()) {
      watched.start();
      soaked = soakMillis == 0;
      begin(OWN_HOSTS);
    } else if (stage == PASSED && !soaked && watched.elapsed().toMillis() >= soakMillis) {
      // What has begun to go wrong meanwhile need not show as a problem.
      soaked = true;
      passed.clear();
      begin(OWN_HOSTS);
    }
    while (stage != PASSED && passesStage(state, seating, latest, verdict)) {
      int above = stage == OWN_HOSTS ? seating.of(latest.agents().first()).stage() : stage;
      begin(
          seating.seats().values().stream()
              .mapToInt(Seat::stage)
              .filter(below -> delivered && below < above)
              .max()
              .orElse(PASSED));
    }
    faults.forEach(verdict::blame);
    if (!soaked) {
      verdict.holdNextWave("the wave", "to soak");
    }
  }

  private void begin(int next) {
    stage = next;
    markNanos = System.nanoTime();
    nextAskNanos = markNanos;
  }

  private boolean passesStage(TopologyState state, Seating seating, Wave latest, Verdict verdict) {
    boolean own = stage == OWN_HOSTS;
    List<String> late = new ArrayList<>();
    for (String agent : own ? latest.agents() : seating.agents()) {
      if ((!own && seating.of(agent).stage() != stage)
          || passed.contains(agent)
          || !isWatched(agent)) {
        continue;
      }
      Delivery delivery = new Delivery(parts, state, agent, markNanos, faults::add);
      Optional<String> awaited = own ? delivery.awaitedOfChanged() : delivery.awaitedDownstream();
      delivered |= delivery.hasDelivered();
      if (awaited.isPresent()) {
        verdict.holdNextWave(agent, awaited.get());
        late.add(agent);
      } else {
        passed.add(agent);
      }
    }
    hurry(late);
    return late.isEmpty();
  }

  /** Asks for reports while the wait is young, and again only of those who have answered. */
  private void hurry(List<String> late) {
    long now = System.nanoTime();
    if (now - nextAskNanos < 0 || now - markNanos >= Delivery.QUIET.toNanos()) {
      return;
    }
    boolean first = nextAskNanos == markNanos;
    long askedNanos = nextAskNanos - ASKING_PAUSE.toNanos();
    late.stream()
        .filter(agent -> first || parts.fleet().hasReportedSince(agent, askedNanos))
        .forEach(parts.fleet()::askForReport);
    nextAskNanos = now + ASKING_PAUSE.toNanos();
  }

  private boolean isWatched(String agent) {
    return parts.presence().isPresent(agent) && !Records.isMuted(parts.store().assignment(agent));
  }
}
