package io.tailrace.controller.store;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import com.google.common.net.HostAndPort;
import com.google.protobuf.ByteString;
import com.google.protobuf.Parser;
import io.grpc.Status;
import io.tailrace.cluster.FormatException;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.Layout;
import io.tailrace.cluster.Rpc;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.controller.store.FencedWriter.Write;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.ClusterInfo;
import io.tailrace.proto.cluster.Leader;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.plan.Blueprint;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.plan.Plans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The cluster's state in ZooKeeper, for one term. Everything is read once, since nobody else can
 * write it. Any thread may read; only the leader's thread writes.
 */
public final class ClusterStore {
  /** Of one revision or plan. It leaves room in a request for the path and the signature. */
  public static final int MOST_BYTES = 896 << 10;

  private static final Logger LOG = LoggerFactory.getLogger(ClusterStore.class);

  private final ZooKeeperClient zooKeeper;
  private final Layout layout;
  private final FencedWriter writer;
  private final Leader self;
  private final DepartureStore departures;
  private final Map<String, TopologyState> topologies = new ConcurrentSkipListMap<>();
  private final Map<String, Assignment> assignments = new ConcurrentHashMap<>();
  private final Map<String, StoredPlan> plans = new ConcurrentHashMap<>();
  private final Map<String, Blueprint> blueprints = new ConcurrentHashMap<>();
  private final Set<String> planZnodes = new HashSet<>();
  private String clusterId = "";

  private ClusterStore(ZooKeeperClient zooKeeper, FencedWriter writer, Leader self) {
    this.zooKeeper = zooKeeper;
    this.layout = zooKeeper.layout();
    this.writer = writer;
    this.self = self;
    departures = new DepartureStore(layout, writer);
  }

  /** Fences off the last leader, and then reads what it left. */
  public static ClusterStore takeOver(ZooKeeperClient zooKeeper, String entry, Leader self)
      throws IOException {
    ClusterStore store =
        new ClusterStore(zooKeeper, FencedWriter.takeOver(zooKeeper, entry, self), self);
    store.load();
    return store;
  }

  public int epoch() {
    return writer.epoch();
  }

  public String clusterId() {
    return clusterId;
  }

  /** Where agents reach this controller and ZooKeeper. */
  public List<HostAndPort> controlAddresses() {
    return Stream.concat(
            Stream.of(HostAndPort.fromString(Rpc.address(self))),
            zooKeeper.serversOfAgents().stream()
                .map(server -> HostAndPort.fromParts(server.getHostString(), server.getPort())))
        .toList();
  }

  /** In order of name, deleted ones included. */
  public Collection<TopologyState> topologies() {
    return topologies.values();
  }

  /** Empty but for its name, if there has never been one. */
  public TopologyState topology(String name) {
    TopologyState state = topologies.get(name);
    return state != null
        ? state
        : TopologyState.newBuilder().setFormatVersion(Formats.VERSION).setName(name).build();
  }

  public DepartureStore departures() {
    return departures;
  }

  public Set<String> agents() {
    return assignments.keySet();
  }

  /** At generation 0, if there has never been one. */
  public Assignment assignment(String agent) {
    Assignment assignment = assignments.get(agent);
    return assignment != null
        ? assignment
        : Assignment.newBuilder()
            .setFormatVersion(Formats.VERSION)
            .setClusterId(clusterId)
            .setAgent(agent)
            .build();
  }

  /** Empty if it was pruned. */
  public Optional<Revision> revision(String topology, int number) throws IOException {
    return zooKeeper.read(layout.revision(topology, number), Revision.parser());
  }

  /** Without nodes for revision 0. */
  public Blueprint blueprint(String topology, int number) throws IOException {
    String path = layout.revision(topology, number);
    Blueprint blueprint =
        number == 0 ? Blueprint.newBuilder().setTopology(topology).build() : blueprints.get(path);
    if (blueprint == null) {
      blueprint = existing(path, Revision.parser()).getBlueprint();
      blueprints.put(path, blueprint);
    }
    return blueprint;
  }

  /** The plan that an assignment names for a topology, or none. */
  public StoredPlan plan(Assignment assignment, String topology) {
    return plans.getOrDefault(assignment.getPlanHashesOrDefault(topology, ""), StoredPlan.NONE);
  }

  public void put(TopologyState state) throws IOException {
    String name = state.getName();
    writer.write(
        List.of(
            new Write(layout.topology(name), state.toByteString(), !topologies.containsKey(name))));
    topologies.put(state.getName(), state);
  }

  /** To be called before a state points to it. */
  public void put(Revision revision) throws IOException {
    String name = revision.getTopology();
    List<Write> writes = new ArrayList<>();
    if (!exists(layout.revisions(name))) {
      writes.add(new Write(layout.revisions(name), ByteString.EMPTY, true));
    }
    // A leader that died before it stored the state may have left a revision that nobody saw.
    String path = layout.revision(name, revision.getNumber());
    writes.add(new Write(path, revision.toByteString(), !exists(path)));
    writer.write(writes);
    blueprints.put(path, revision.getBlueprint());
  }

  /** Stores assignments after the plans that they name. */
  public void put(Collection<Assignment> changed, Collection<StoredPlan> named) throws IOException {
    Map<Assignment, Assignment> changes = new HashMap<>();
    changed.forEach(next -> changes.put(assignment(next.getAgent()), next));
    departures.note(changes);
    List<Write> writes = new ArrayList<>();
    for (StoredPlan plan : named) {
      if (!plans.containsKey(plan.hash())) {
        writes.add(
            new Write(
                layout.plan(plan.hash()),
                ByteString.copyFrom(Plans.bytes(plan.plan())),
                !planZnodes.contains(plan.hash())));
      }
    }
    for (Assignment assignment : changed) {
      String agent = assignment.getAgent();
      writes.add(
          new Write(
              layout.agent(agent), assignment.toByteString(), !assignments.containsKey(agent)));
    }
    writer.write(writes);
    named.forEach(plan -> plans.putIfAbsent(plan.hash(), plan));
    named.forEach(plan -> planZnodes.add(plan.hash()));
    changed.forEach(assignment -> assignments.put(assignment.getAgent(), assignment));
  }

  public void deleteAgent(String agent) throws IOException {
    departures.note(Map.of(assignment(agent), Assignment.getDefaultInstance()));
    writer.delete(List.of(layout.agent(agent)));
    assignments.remove(agent);
  }

  /** Those that no assignment names. */
  Set<String> unusedPlans() {
    Set<String> unused = new HashSet<>(planZnodes);
    assignments
        .values()
        .forEach(assignment -> assignment.getPlanHashesMap().values().forEach(unused::remove));
    return unused;
  }

  void deletePlans(Set<String> hashes) throws IOException {
    writer.delete(hashes.stream().map(layout::plan).toList());
    planZnodes.removeAll(hashes);
    hashes.forEach(plans::remove);
  }

  void deleteRevisionsBut(String topology, Set<Integer> kept) throws IOException {
    String folder = layout.revisions(topology);
    List<String> paths = new ArrayList<>();
    zooKeeper.children(folder).forEach(child -> paths.add(folder + "/" + child));
    kept.forEach(number -> paths.remove(layout.revision(topology, number)));
    writer.delete(paths);
    paths.forEach(blueprints::remove);
  }

  private void load() throws IOException {
    Optional<ClusterInfo> stored = zooKeeper.read(layout.cluster(), ClusterInfo.parser());
    createMissingFolders();
    clusterId = (stored.isPresent() ? stored.get() : createCluster()).getClusterId();
    for (String name : zooKeeper.children(layout.topologies())) {
      topologies.put(name, existing(layout.topology(name), TopologyState.parser()));
    }
    assignments.putAll(zooKeeper.readChildren(layout.agents(), Assignment.parser()));
    departures.load(zooKeeper);
    adoptStrayAssignments();
    for (String shelf : layout.planShelves()) {
      planZnodes.addAll(zooKeeper.children(shelf));
    }
    for (String hash : Sets.difference(planZnodes, unusedPlans())) {
      loadPlan(hash);
    }
  }

  /** A plan can be made again, so one that is damaged stops nothing. */
  private void loadPlan(String hash) throws IOException {
    try {
      zooKeeper
          .read(layout.plan(hash), Plan.parser())
          .ifPresent(plan -> plans.put(hash, StoredPlan.found(plan, hash)));
    } catch (FormatException e) {
      LOG.warn("Planning again: {}", e.getMessage());
    }
  }

  private ClusterInfo createCluster() throws IOException {
    ClusterInfo info =
        ClusterInfo.newBuilder()
            .setFormatVersion(Formats.VERSION)
            .setClusterId(UUID.randomUUID().toString())
            .build();
    writer.write(List.of(new Write(layout.cluster(), info.toByteString(), true)));
    return info;
  }

  private void createMissingFolders() throws IOException {
    List<Write> writes = new ArrayList<>();
    for (String folder :
        Iterables.concat(
            List.of(
                layout.topologies(),
                layout.revisions(),
                layout.plans(),
                layout.agents(),
                layout.departures()),
            layout.planShelves())) {
      if (!exists(folder)) {
        writes.add(new Write(folder, ByteString.EMPTY, true));
      }
    }
    writer.write(writes);
  }

  /**
   * Mends assignments after the cluster's id or a topology was lost. They keep their labels, and
   * leave what their agents run as it is.
   */
  private void adoptStrayAssignments() throws IOException {
    List<Assignment> mended = new ArrayList<>();
    for (Assignment stored : assignments.values()) {
      Assignment.Builder next = stored.toBuilder().setClusterId(clusterId);
      for (String topology : stored.getPlanHashesMap().keySet()) {
        if (!stored.getClusterId().equals(clusterId) || !topologies.containsKey(topology)) {
          next.removePlanHashes(topology).removePlacements(topology);
        }
      }
      if (!next.build().equals(stored)) {
        mended.add(next.build());
      }
    }
    put(mended, List.of());
  }

  private <T> T existing(String path, Parser<T> parser) throws IOException {
    return zooKeeper
        .read(path, parser)
        .orElseThrow(
            () ->
                Status.DATA_LOSS
                    .withDescription("znode " + path + " is missing")
                    .asRuntimeException());
  }

  private boolean exists(String path) throws IOException {
    return zooKeeper.send(curator -> curator.checkExists().forPath(path) != null);
  }
}
