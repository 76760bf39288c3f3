package io.tailrace.controller.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.Parser;
import io.grpc.Status;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.Layout;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.controller.store.FencedWriter.Write;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.ClusterInfo;
import io.tailrace.proto.cluster.Leader;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.plan.Plans;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * The cluster's state in ZooKeeper, for one term. Topologies and assignments are read once, since
 * nobody else can write them. Any thread may read; only the leader's thread writes.
 */
public final class ClusterStore {
  private final ZooKeeperClient zooKeeper;
  private final Layout layout;
  private final FencedWriter writer;
  private final Map<String, TopologyState> topologies = new ConcurrentSkipListMap<>();
  private final Map<String, Assignment> assignments = new ConcurrentHashMap<>();
  private String clusterId = "";

  private ClusterStore(ZooKeeperClient zooKeeper, FencedWriter writer) {
    this.zooKeeper = zooKeeper;
    this.layout = zooKeeper.layout();
    this.writer = writer;
  }

  /** Fences off the last leader, and then reads what it left. */
  public static ClusterStore takeOver(ZooKeeperClient zooKeeper, String entry, Leader self)
      throws IOException {
    ClusterStore store = new ClusterStore(zooKeeper, FencedWriter.takeOver(zooKeeper, entry, self));
    store.load();
    return store;
  }

  public int epoch() {
    return writer.epoch();
  }

  public String clusterId() {
    return clusterId;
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

  public Revision revision(String topology, int number) throws IOException {
    return existing(layout.revision(topology, number), Revision.parser());
  }

  public Plan plan(String hash) throws IOException {
    return existing(layout.plan(hash), Plan.parser());
  }

  public void put(TopologyState state) throws IOException {
    put(state, List.of(), Optional.empty());
  }

  /** Stores a state after the plans and the revision that it points to. */
  public void put(TopologyState state, Collection<Plan> plans, Optional<Revision> revision)
      throws IOException {
    String name = state.getName();
    List<Write> writes = new ArrayList<>();
    for (Plan plan : Set.copyOf(plans)) {
      String path = layout.plan(Plans.hash(plan));
      if (!exists(path)) {
        writes.add(new Write(path, plan.toByteString(), true));
      }
    }
    if (revision.isPresent()) {
      if (!exists(layout.revisions(name))) {
        writes.add(new Write(layout.revisions(name), ByteString.EMPTY, true));
      }
      // A leader that died before it stored the state may have left a revision that nobody saw.
      String path = layout.revision(name, revision.get().getNumber());
      writes.add(new Write(path, revision.get().toByteString(), !exists(path)));
    }
    writes.add(
        new Write(layout.topology(name), state.toByteString(), !topologies.containsKey(name)));
    writer.write(writes);
    topologies.put(name, state);
  }

  public void put(List<Assignment> changed) throws IOException {
    List<Write> writes = new ArrayList<>();
    for (Assignment assignment : changed) {
      String agent = assignment.getAgent();
      writes.add(
          new Write(
              layout.agent(agent), assignment.toByteString(), !assignments.containsKey(agent)));
    }
    writer.write(writes);
    changed.forEach(assignment -> assignments.put(assignment.getAgent(), assignment));
  }

  private void load() throws IOException {
    Optional<ClusterInfo> found = zooKeeper.read(layout.cluster(), ClusterInfo.parser());
    clusterId = (found.isPresent() ? found.get() : found()).getClusterId();
    for (String name : children(layout.topologies())) {
      topologies.put(name, existing(layout.topology(name), TopologyState.parser()));
    }
    for (String agent : children(layout.agents())) {
      assignments.put(agent, existing(layout.agent(agent), Assignment.parser()));
    }
  }

  /** Founds a new cluster. */
  private ClusterInfo found() throws IOException {
    ClusterInfo info =
        ClusterInfo.newBuilder()
            .setFormatVersion(Formats.VERSION)
            .setClusterId(UUID.randomUUID().toString())
            .build();
    List<Write> writes = new ArrayList<>();
    for (String folder :
        List.of(layout.topologies(), layout.revisions(), layout.plans(), layout.agents())) {
      writes.add(new Write(folder, ByteString.EMPTY, true));
    }
    writes.add(new Write(layout.cluster(), info.toByteString(), true));
    writer.write(writes);
    return info;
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

  private List<String> children(String path) throws IOException {
    return zooKeeper.send(curator -> curator.getChildren().forPath(path));
  }
}
