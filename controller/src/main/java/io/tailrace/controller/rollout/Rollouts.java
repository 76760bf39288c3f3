package io.tailrace.controller.rollout;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.Rpc;
import io.tailrace.console.Words;
import io.tailrace.controller.Patience;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.status.Nodes;
import io.tailrace.controller.status.Overview;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.cluster.Deployment;
import io.tailrace.proto.cluster.Leaver;
import io.tailrace.proto.cluster.Placement;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.ApplyRequest;
import io.tailrace.proto.control.DeleteRequest;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.proto.control.WatchRolloutRequest;
import io.tailrace.topology.model.Topology;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Starts rollouts, one at a time for each topology, and drives them all. For the leader's thread.
 */
public final class Rollouts {
  private static final Logger LOG = LoggerFactory.getLogger(Rollouts.class);

  /** Leaves room in the znode for the faults and addresses that a rollout adds. */
  private static final int MOST_STATE_BYTES = 640 << 10;

  private record Watch(String topology, RolloutWatcher watcher) {}

  private interface Move {
    boolean make(Driver driver) throws IOException;
  }

  private final ClusterStore store;
  private final Fleet fleet;
  private final Nodes nodes;
  private final Patience patience;
  private final Assigner assigner;
  private final Map<String, Driver> drivers = new HashMap<>();
  private final Map<String, String> stuck = new HashMap<>();
  private final Set<Watch> watches = ConcurrentHashMap.newKeySet();

  public Rollouts(ClusterStore store, Fleet fleet, Nodes nodes, Patience patience) {
    this.store = store;
    this.fleet = fleet;
    this.nodes = nodes;
    this.patience = patience;
    this.assigner = new Assigner(store, fleet);
  }

  public void apply(ApplyRequest request, RolloutWatcher watcher) throws IOException {
    Topology topology = Admission.read(request.getFileName(), request.getSource());
    String name = topology.name();
    TopologyState state = store.topology(name);
    int number = revisionOf(state, request.getSource());
    if (!joins(state, number)) {
      Compiled compiled = Compiled.of(topology, number, assigner::address);
      new Admission(store).check(name, compiled);
      Revision revision =
          Revision.newBuilder()
              .setFormatVersion(Formats.VERSION)
              .setTopology(name)
              .setNumber(number)
              .setSource(request.getSource())
              .setCreatedMillis(System.currentTimeMillis())
              .build();
      store.put(
          begin(state, compiled.deployment()),
          compiled.plans().values(),
          Optional.of(revision).filter(unused -> number > state.getLastRevision()));
      compiled.deployment().getPlacementsList().forEach(placement -> renew(name, placement));
      LOG.info(
          "Rollout {} of {}: applying revision {}",
          store.topology(name).getRollout().getId(),
          name,
          number);
    }
    attach(name, watcher);
  }

  public void delete(DeleteRequest request, RolloutWatcher watcher) throws IOException {
    String name = request.getTopology();
    TopologyState state = store.topology(name);
    if (!joins(state, 0)) {
      state = begin(state, Deployment.getDefaultInstance());
      if (state.getLeaversCount() == 0) {
        throw Overview.notFound("topology", name);
      }
      LOG.info("Rollout {} of {}: deleting it", state.getRollout().getId(), name);
    }
    store.put(States.withAllLeaving(state, request.getNow()));
    attach(name, watcher);
  }

  public void watch(WatchRolloutRequest request, RolloutWatcher watcher) {
    if (store.topology(request.getTopology()).getRollout().getId() != request.getRollout()) {
      throw Status.NOT_FOUND
          .withDescription("a later rollout has replaced this one; see 'ctl status'")
          .asRuntimeException();
    }
    attach(request.getTopology(), watcher);
  }

  /** Does all that can be done now. */
  public void step() throws IOException {
    do {
      assigner.enrol();
      moveAll(
          driver -> {
            driver.release();
            return false;
          });
      assigner.flush();
    } while (moveAll(Driver::advance));
    watches.removeIf(watch -> watch.watcher().show(progress(watch.topology())));
  }

  /** May be called from any thread. */
  public void hangUp(Status why) {
    watches.forEach(watch -> watch.watcher().hangUp(why));
  }

  /** One topology whose znodes are damaged does not hold up the others. */
  private boolean moveAll(Move move) throws IOException {
    boolean moved = false;
    for (TopologyState state : store.topologies()) {
      String name = state.getName();
      try {
        moved |= move.make(drivers.computeIfAbsent(name, this::driver));
      } catch (StatusRuntimeException e) {
        if (!Rpc.reason(e).equals(stuck.put(name, Rpc.reason(e)))) {
          LOG.error("Cannot go on with {}: {}", name, Rpc.reason(e));
        }
      }
    }
    return moved;
  }

  private Driver driver(String name) {
    return new Driver(name, store, nodes, assigner, () -> new Judge(fleet, nodes, patience));
  }

  /** The number of the current or the latest revision if it has this text, or else a new one. */
  private int revisionOf(TopologyState state, String source) throws IOException {
    for (int number : List.of(state.getWanted().getRevision(), state.getLastRevision())) {
      if (number > 0 && store.revision(state.getName(), number).getSource().equals(source)) {
        return number;
      }
    }
    return state.getLastRevision() + 1;
  }

  /** Whether the same change is under way already. Any other must end first. */
  private static boolean joins(TopologyState state, int revision) {
    Rollout rollout = state.getRollout();
    if (States.isActive(rollout) && rollout.getRevision() != revision) {
      String change =
          rollout.getRevision() == 0 ? "the deletion" : "revision " + rollout.getRevision();
      throw Status.ABORTED
          .withDescription(
              "%s of %s is still %s"
                  .formatted(change, state.getName(), Words.of(rollout.getPhase())))
          .asRuntimeException();
    }
    return States.isActive(rollout);
  }

  private TopologyState begin(TopologyState state, Deployment wanted) {
    TopologyState next =
        States.begin(state, wanted, strays(state), Judge.earlierFaults(state, nodes));
    if (next.getSerializedSize() > MOST_STATE_BYTES) {
      throw Status.RESOURCE_EXHAUSTED
          .withDescription(
              "%s has too many nodes: its rollout would take %s in ZooKeeper, and the limit is %s"
                  .formatted(
                      state.getName(),
                      Words.bytes(next.getSerializedSize()),
                      Words.bytes(MOST_STATE_BYTES)))
          .asRuntimeException();
    }
    return next;
  }

  private List<String> strays(TopologyState state) {
    Set<String> known = States.agents(state.getWanted());
    state.getLeaversList().forEach(leaver -> known.add(leaver.getAgent()));
    return fleet.sessions().stream()
        .filter(
            session ->
                session
                    .report()
                    .filter(report -> report.containsPlanHashes(state.getName()))
                    .isPresent())
        .map(session -> session.registration().getAgent())
        .filter(agent -> !known.contains(agent))
        .sorted()
        .toList();
  }

  /** An agent that has refused or ignored this very plan is asked again. */
  private void renew(String topology, Placement placement) {
    String agent = placement.getAgent();
    String hash = placement.getPlanHash();
    if (hash.equals(store.assignment(agent).getPlanHashesOrDefault(topology, ""))
        && fleet
            .liveReport(agent)
            .filter(report -> !hash.equals(report.getPlanHashesOrDefault(topology, "")))
            .isPresent()) {
      assigner.renew(agent);
    }
  }

  private void attach(String topology, RolloutWatcher watcher) {
    // The first message has no nodes: until the next step, none has been given its plan.
    RolloutProgress progress = progress(topology);
    if (!watcher.show(
        States.isActive(progress.getRollout())
            ? progress.toBuilder().clearNodes().build()
            : progress)) {
      watches.add(new Watch(topology, watcher));
    }
  }

  private RolloutProgress progress(String topology) {
    TopologyState state = store.topology(topology);
    Stream<NodeStatus> placed =
        state.getWanted().getPlacementsList().stream()
            .filter(placement -> States.hasReached(state, placement))
            .map(placement -> nodes.of(topology, placement));
    Stream<NodeStatus> leaving =
        (States.hasReachedLeavers(state) ? state.getLeaversList() : List.<Leaver>of())
            .stream().map(leaver -> nodes.of(topology, leaver));
    return RolloutProgress.newBuilder()
        .setTopology(topology)
        .setRollout(state.getRollout())
        .addAllNodes(
            Stream.concat(placed, leaving)
                .map(
                    node ->
                        node.toBuilder()
                            .clearComponents()
                            .clearReportAgeMillis()
                            .clearReportTimeMillis()
                            .build())
                .toList())
        .build();
  }
}
