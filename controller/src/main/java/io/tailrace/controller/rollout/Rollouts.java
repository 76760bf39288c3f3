package io.tailrace.controller.rollout;

import io.grpc.Status;
import io.tailrace.console.Words;
import io.tailrace.controller.Parts;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Lookup;
import io.tailrace.controller.store.Pruner;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Pace;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.ApplyRequest;
import io.tailrace.proto.control.DeleteRequest;
import io.tailrace.proto.control.History;
import io.tailrace.proto.control.RollBackRequest;
import io.tailrace.proto.control.RolloutOptions;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.proto.control.SteerRequest;
import io.tailrace.proto.control.WatchRolloutRequest;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * Starts rollouts, one at a time for each topology, and drives them all. For the leader's thread.
 */
public final class Rollouts {
  private static final int MOST_MESSAGE_CHARACTERS = 500;

  private record Watch(String topology, int rollout, RolloutWatcher watcher) {}

  private final Parts parts;
  private final ClusterStore store;
  private final Revisions revisions;
  private final Pruner pruner;
  private final Map<String, Driver> drivers = new HashMap<>();
  private final Queue<Proposal> proposals = new ConcurrentLinkedQueue<>();
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();

  public Rollouts(Parts parts) {
    this.parts = parts;
    this.store = parts.store();
    this.revisions = new Revisions(store);
    this.pruner = new Pruner(store);
  }

  public void apply(ApplyRequest request, String author, RolloutWatcher watcher)
      throws IOException {
    propose(revisions.of(request.getFile()), request.getOptions(), author, watcher);
  }

  /** While a rollout is under way, going back means turning that one round. */
  public void rollBack(RollBackRequest request, String author, RolloutWatcher watcher)
      throws IOException {
    TopologyState state = Lookup.topology(store, request.getTopology());
    Rollout rollout = state.getRollout();
    boolean underWay =
        Records.isActive(rollout) && States.isChange(rollout) && !request.getOptions().getDryRun();
    boolean goesBack =
        rollout.getRevision() != 0 && rollout.getRevision() < rollout.getEarlierRevision();
    if (underWay && goesBack && request.getRevision() == 0) {
      // The same command again must not undo its own first run.
      attach(state.getName(), watcher);
    } else if (underWay
        && (request.getRevision() == 0 || request.getRevision() == rollout.getEarlierRevision())) {
      steer(
          SteerRequest.newBuilder()
              .setTopology(state.getName())
              .setAction(SteerRequest.Action.ABORT)
              .build(),
          author);
      attach(state.getName(), watcher);
    } else {
      propose(
          revisions.earlier(state, request.getRevision()), request.getOptions(), author, watcher);
    }
  }

  public void delete(DeleteRequest request, String author, RolloutWatcher watcher)
      throws IOException {
    String name = request.getTopology();
    TopologyState state = store.topology(name);
    checkMessage(request.getMessage());
    if (joins(state, 0, state.getRollout().getPace())) {
      TopologyState.Builder next = state.toBuilder();
      next.getRolloutBuilder()
          .getPaceBuilder()
          .setNow(request.getNow() || state.getRollout().getPace().getNow());
      store.put(next.build());
    } else if (state.getRevision() == 0
        && parts.placements().seating(name).agents().isEmpty()
        && Waves.strays(parts, name).isEmpty()) {
      throw Refusals.notFound("topology", name, Lookup.names(store));
    } else {
      Rollout.Builder rollout =
          Rollout.newBuilder()
              .setEarlierRevision(state.getRevision())
              .setAuthor(author)
              .setMessage(request.getMessage());
      rollout.getPaceBuilder().setNow(request.getNow());
      driver(name).changePhase(States.begin(state, rollout.build()));
    }
    attach(name, watcher);
  }

  public void watch(WatchRolloutRequest request, RolloutWatcher watcher) {
    watches.add(
        new Watch(
            Lookup.topology(store, request.getTopology()).getName(),
            request.getRollout(),
            watcher));
  }

  public RolloutProgress steer(SteerRequest request, String author) throws IOException {
    TopologyState state = Lookup.rollingOut(store, request.getTopology());
    Rollout.Phase phase = state.getRollout().getPhase();
    boolean abort = request.getAction() == SteerRequest.Action.ABORT;
    if (phase == Rollout.Phase.ROLLING_OUT && abort) {
      driver(state.getName()).changePhase(States.rollBack(state, List.of(), author));
    } else if (phase == Rollout.Phase.ROLLING_OUT) {
      store.put(States.withPause(state, request.getAction() == SteerRequest.Action.PAUSE));
    } else if (phase != Rollout.Phase.ROLLING_BACK) {
      throw Refusals.notNow(
          "no rollout of %s is under way%s"
              .formatted(state.getName(), abort ? "; 'ctl rollback' undoes the last" : ""));
    } else if (!abort) {
      throw Refusals.notNow(state.getName() + " is rolling back, which is never held up");
    }
    return Progress.bare(state.getName(), store.topology(state.getName()).getRollout());
  }

  public RolloutProgress progress(String topology) {
    TopologyState state = Lookup.rollingOut(store, topology);
    return Progress.of(parts, state, driver(state.getName()).waitingFor());
  }

  public History history(String topology) {
    TopologyState state = Lookup.topology(store, topology);
    return History.newBuilder()
        .setTopology(state.getName())
        .setRevision(state.getRevision())
        .addAllRollouts(Revisions.history(state))
        .build();
  }

  /** Does all that can be done now. */
  public void step() throws IOException {
    for (Proposal proposal : List.copyOf(proposals)) {
      if (proposal.watcher().isDone() || proposal.poll()) {
        begin(proposal);
        proposals.remove(proposal);
      }
    }
    boolean moved;
    do {
      parts.placements().update();
      showProgress();
      moved = false;
      for (TopologyState state : store.topologies()) {
        moved |= driver(state.getName()).advance();
      }
    } while (moved);
    pruner.pruneIfDue();
  }

  /** May be called from any thread. */
  public void hangUp(Status why) {
    proposals.forEach(proposal -> proposal.watcher().hangUp(why));
    watches.forEach(watch -> watch.watcher().hangUp(why));
  }

  private void propose(
      Revision revision, RolloutOptions options, String author, RolloutWatcher watcher)
      throws IOException {
    checkMessage(options.getMessage());
    TopologyState state = store.topology(revision.getTopology());
    // No revision has this number, so a dry run never joins.
    if (joins(state, options.getDryRun() ? -1 : revision.getNumber(), options.getPace())) {
      attach(state.getName(), watcher);
    } else {
      proposals.add(new Proposal(parts, revision, options, author, watcher));
    }
  }

  private void begin(Proposal proposal) throws IOException {
    Revision revision = proposal.revision();
    String name = revision.getTopology();
    TopologyState before = store.topology(name);
    Optional<TopologyState> next = proposal.begin(before);
    if (next.isEmpty()) {
      return;
    }
    // An old one may have been pruned during the checks.
    if (revision.getNumber() > before.getLastRevision()
        || store.revision(name, revision.getNumber()).isEmpty()) {
      store.put(revision);
    }
    driver(name).changePhase(next.get());
    // An agent that has refused or ignored the plan that it is to run is asked again.
    for (String agent : parts.placements().seating(name).agents()) {
      if (parts.presence().isPresent(agent) && !parts.presence().runsItsPlan(name, agent)) {
        parts.assigner().renew(agent);
      }
    }
    attach(name, proposal.watcher());
  }

  /** Whether the same change is under way already. Any other must end first. */
  private boolean joins(TopologyState state, int revision, Pace pace) {
    Rollout rollout = state.getRollout();
    Optional<Proposal> ahead = proposals.stream().filter(Proposal::blocksOthers).findFirst();
    if (ahead.isPresent()) {
      throw Refusals.busy(
          "a change of %s is being checked".formatted(ahead.get().revision().getTopology()));
    }
    boolean same =
        rollout.getPhase() == Rollout.Phase.ROLLING_OUT
            && rollout.getRevision() == revision
            && rollout.getPace().equals(pace);
    if (same || !Records.isActive(rollout)) {
      return same;
    }
    String change =
        (rollout.getRevision() == 0 ? "the deletion" : "revision " + rollout.getRevision())
            + " of "
            + state.getName();
    throw rollout.getPaused()
        ? Refusals.notNow(
            "the rollout of %s is paused; use 'ctl rollout resume' or 'ctl rollout abort' first"
                .formatted(change))
        : Refusals.busy("%s is still %s".formatted(change, Words.of(rollout.getPhase())));
  }

  private static void checkMessage(String message) {
    if (message.length() > MOST_MESSAGE_CHARACTERS) {
      throw Refusals.invalid(
          "the message is longer than " + MOST_MESSAGE_CHARACTERS + " characters");
    }
  }

  private void attach(String topology, RolloutWatcher watcher) {
    Rollout rollout = store.topology(topology).getRollout();
    watcher.show(Progress.bare(topology, rollout), true);
    watches.add(new Watch(topology, rollout.getId(), watcher));
  }

  private void showProgress() {
    for (Watch watch : watches) {
      TopologyState state = store.topology(watch.topology());
      if (state.getRollout().getId() == watch.rollout()) {
        watch.watcher().show(progress(watch.topology()), false);
      } else {
        state.getHistoryList().stream()
            .filter(past -> past.getId() == watch.rollout())
            .forEach(past -> watch.watcher().show(Progress.bare(watch.topology(), past), true));
        watch
            .watcher()
            .hangUp(
                Status.NOT_FOUND.withDescription(
                    "a later rollout has replaced this one; see 'ctl history'"));
      }
    }
    watches.removeIf(watch -> watch.watcher().isDone());
  }

  private Driver driver(String name) {
    return drivers.computeIfAbsent(name, unused -> new Driver(name, parts));
  }
}
