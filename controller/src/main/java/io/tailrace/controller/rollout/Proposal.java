package io.tailrace.controller.rollout;

import io.tailrace.controller.Parts;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.placement.Pauses;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.Rollout.Phase;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.RolloutOptions;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.topology.plan.Planner;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A rollout that has been asked for and admitted, and is not stored until the agents' checks pass.
 */
final class Proposal {
  private static final int MOST_SHOWN = 20;

  private final Rollout rollout;
  private final Revision revision;
  private final boolean dryRun;
  private final Optional<Preflight> preflight;
  private final RolloutWatcher watcher;

  Proposal(
      Parts parts, Revision revision, RolloutOptions options, String author, RolloutWatcher watcher)
      throws IOException {
    String topology = revision.getTopology();
    TopologyState state = parts.store().topology(topology);
    Planner planner = parts.rosters().preview(revision.getBlueprint());
    List<String> mistakes =
        new Admission(parts.store(), parts.placements()).mistakesInChange(planner);
    if (!mistakes.isEmpty()) {
      throw Refusals.invalid(topology + " was not applied:", mistakes);
    }
    this.revision = revision;
    this.watcher = watcher;
    dryRun = options.getDryRun();
    rollout =
        Rollout.newBuilder()
            .setRevision(revision.getNumber())
            .setEarlierRevision(state.getRevision())
            .setAuthor(author)
            .setMessage(options.getMessage())
            .setPace(options.getPace())
            .build();
    Set<String> paused =
        Pauses.withAliases(
            state.getPausedSinksList(),
            parts.store().blueprint(topology, state.getRevision()),
            revision.getBlueprint());
    boolean unchecked = options.getSkipChecks() || options.getPace().getForce();
    preflight =
        unchecked && !dryRun
            ? Optional.empty()
            : Optional.of(new Preflight(parts, state, planner, paused));
  }

  Revision revision() {
    return revision;
  }

  RolloutWatcher watcher() {
    return watcher;
  }

  /** Whether other changes must wait: admission finds clashes only with what is stored. */
  boolean blocksOthers() {
    return !dryRun;
  }

  /** Returns whether the checks are over, and tells the watcher how they stand. */
  boolean poll() {
    if (preflight.isEmpty()) {
      return true;
    }
    boolean over = preflight.get().poll();
    List<Fault> faults = preflight.get().faults;
    Phase phase =
        !over
            ? Phase.CHECKING
            : !faults.isEmpty() ? Phase.REFUSED : dryRun ? Phase.CHECKED : Phase.CHECKING;
    List<Fault> warnings = over ? preflight.get().warnings : List.of();
    watcher.show(
        RolloutProgress.newBuilder()
            .setTopology(revision.getTopology())
            .setRollout(
                rollout.toBuilder()
                    .setPhase(phase)
                    .addAllFaults(States.first(faults, States.MOST_FAULTS)))
            .setCheckedHosts(preflight.get().hosts())
            .addAllWarnings(States.first(warnings, MOST_SHOWN))
            .build(),
        over);
    return over;
  }

  /** The state that starts it, unless it has failed, was only a try, or its caller has given up. */
  Optional<TopologyState> begin(TopologyState state) {
    return watcher.isDone() ? Optional.empty() : Optional.of(States.begin(state, rollout));
  }
}
