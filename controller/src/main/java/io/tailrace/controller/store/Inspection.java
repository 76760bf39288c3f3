package io.tailrace.controller.store;

import com.google.common.collect.Lists;
import io.tailrace.cluster.ForgedException;
import io.tailrace.cluster.FormatException;
import io.tailrace.cluster.Layout;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.proto.cluster.ClusterInfo;
import io.tailrace.proto.cluster.Leader;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.zookeeper.data.ACL;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at every znode of the cluster, when one was found forged or the ACLs have changed. */
public final class Inspection {
  private static final Logger LOG = LoggerFactory.getLogger(Inspection.class);

  private Inspection() {}

  /** The paths of all that controllers sign, with parents before their children. */
  public static List<String> paths(ZooKeeperClient zooKeeper) throws IOException {
    Layout layout = zooKeeper.layout();
    List<String> paths = new ArrayList<>();
    Deque<String> waiting = new ArrayDeque<>(List.of(layout.root()));
    while (!waiting.isEmpty()) {
      String parent = waiting.remove();
      for (String child : zooKeeper.children(parent)) {
        String path = parent + "/" + child;
        if (!path.equals(layout.election())) {
          paths.add(path);
          waiting.add(path);
        }
      }
    }
    return paths;
  }

  /** Throws, having touched nothing, if the cluster is a newer version's or has other keys. */
  public static void checkOwnership(ZooKeeperClient zooKeeper) throws IOException {
    Layout layout = zooKeeper.layout();
    try {
      zooKeeper.read(layout.cluster(), ClusterInfo.parser());
    } catch (ForgedException e) {
      for (String path : paths(zooKeeper)) {
        // A plan passes on its hash alone.
        if (!path.startsWith(layout.plans()) && isGenuine(zooKeeper, path)) {
          return;
        }
      }
      throw new FormatException(
          layout.root()
              + " in ZooKeeper holds a cluster whose keys this controller does not have; to add a"
              + " controller to it, see 'tailrace-controller join --help'");
    }
  }

  /** Whether the znodes' ACLs name other users than this controller was told to. */
  public static boolean haveAclsChanged(ZooKeeperClient zooKeeper) throws IOException {
    String leader = zooKeeper.layout().leader();
    return zooKeeper.unverified(leader).isPresent()
        && !Set.copyOf(zooKeeper.<List<ACL>>send(curator -> curator.getACL().forPath(leader)))
            .equals(Set.copyOf(zooKeeper.aclOf(leader)));
  }

  /** Begins an epoch, deletes what is forged, and sets every ACL. */
  public static void repair(ZooKeeperClient zooKeeper, String entry, Leader self)
      throws IOException {
    FencedWriter writer = FencedWriter.takeOver(zooKeeper, entry, self);
    Layout layout = zooKeeper.layout();
    for (String path : Lists.reverse(paths(zooKeeper))) {
      // What a folder itself holds is never read.
      boolean isFolder =
          !path.equals(layout.cluster())
              && (layout.relative(path).lastIndexOf('/') == 0
                  || layout.planShelves().contains(path)
                  || !zooKeeper.children(path).isEmpty());
      if (!isFolder && !isGenuine(zooKeeper, path)) {
        LOG.error("Deleting znode {}, which is forged or damaged", Printable.of(path));
        writer.delete(List.of(path));
      } else if (!path.equals(layout.leader())) {
        setAcl(zooKeeper, path);
      }
    }
    dropTopologiesWithoutText(zooKeeper, writer);
    // The leader's goes last, since it shows whether this was finished.
    for (String path : List.of(layout.root(), layout.election(), layout.leader())) {
      setAcl(zooKeeper, path);
    }
  }

  private static boolean isGenuine(ZooKeeperClient zooKeeper, String path) throws IOException {
    try {
      zooKeeper.verify(path, zooKeeper.unverified(path).orElse(new byte[0]));
      return true;
    } catch (ForgedException e) {
      return false;
    }
  }

  /** Its agents run on, as in a rebuilt cluster, until it is applied again. */
  private static void dropTopologiesWithoutText(ZooKeeperClient zooKeeper, FencedWriter writer)
      throws IOException {
    Layout layout = zooKeeper.layout();
    for (String name : zooKeeper.children(layout.topologies())) {
      TopologyState state =
          zooKeeper.read(layout.topology(name), TopologyState.parser()).orElseThrow();
      for (int revision : List.of(state.getRevision(), Records.departedRevision(state))) {
        if (revision != 0 && zooKeeper.unverified(layout.revision(name, revision)).isEmpty()) {
          LOG.error("Revision {} of {} is lost; apply the topology again", revision, name);
          writer.delete(List.of(layout.topology(name)));
          break;
        }
      }
    }
  }

  private static void setAcl(ZooKeeperClient zooKeeper, String path) throws IOException {
    zooKeeper.send(curator -> curator.setACL().withACL(zooKeeper.aclOf(path)).forPath(path));
  }
}
