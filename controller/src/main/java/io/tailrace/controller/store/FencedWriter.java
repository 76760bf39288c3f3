package io.tailrace.controller.store;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.console.Words;
import io.tailrace.controller.Refusals;
import io.tailrace.proto.cluster.Leader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.framework.api.transaction.TransactionOp;
import org.apache.zookeeper.data.Stat;

/**
 * Signs and writes znodes for one leader. Each transaction checks the version of the leader's
 * znode, which the next leader raises before it reads anything, so a leader that was paused can
 * write nothing.
 */
final class FencedWriter {
  /** ZooKeeper hangs up on a request of 1 MiB, which would look like a lost connection. */
  static final int MOST_REQUEST_BYTES = 900 << 10;

  /** For the signature and the ACL. */
  private static final int OVERHEAD_BYTES = 384;

  private static final int DELETIONS_PER_REQUEST = 1000;

  /** Creates a znode, or sets one that exists. */
  record Write(String path, ByteString data, boolean create) {
    int size() {
      return data.size() + path.length() + OVERHEAD_BYTES;
    }
  }

  private interface Operation<T> {
    CuratorOp of(TransactionOp op, T item) throws Exception;
  }

  private final ZooKeeperClient zooKeeper;
  private final int epoch;

  FencedWriter(ZooKeeperClient zooKeeper, int epoch) {
    this.zooKeeper = zooKeeper;
    this.epoch = epoch;
  }

  /** Starts a new epoch, provided that this controller's entry in the election still exists. */
  static FencedWriter takeOver(ZooKeeperClient zooKeeper, String entry, Leader self)
      throws IOException {
    String path = zooKeeper.layout().leader();
    return zooKeeper.send(
        curator -> {
          Stat earlier = curator.checkExists().forPath(path);
          int epoch = earlier == null ? 0 : earlier.getVersion() + 1;
          byte[] data =
              zooKeeper.sign(path, self.toBuilder().setEpoch(epoch).build().toByteString());
          TransactionOp op = curator.transactionOp();
          curator
              .transaction()
              .forOperations(
                  op.check().forPath(entry),
                  earlier == null
                      ? op.create().withACL(zooKeeper.aclOf(path)).forPath(path, data)
                      : op.setData().withVersion(epoch - 1).forPath(path, data));
          return new FencedWriter(zooKeeper, epoch);
        });
  }

  int epoch() {
    return epoch;
  }

  /** Writes in order, in as few transactions as fit. Writes nothing if any one is too large. */
  void write(List<Write> writes) throws IOException {
    for (Write write : writes) {
      if (write.size() > MOST_REQUEST_BYTES) {
        throw Refusals.overLimit(
            "too large for ZooKeeper: %s would hold %s, and the limit is %s"
                .formatted(
                    write.path(), Words.bytes(write.size()), Words.bytes(MOST_REQUEST_BYTES)));
      }
    }
    int from = 0;
    while (from < writes.size()) {
      int to = from;
      int bytes = 0;
      while (to < writes.size() && bytes + writes.get(to).size() <= MOST_REQUEST_BYTES) {
        bytes += writes.get(to++).size();
      }
      commit(writes.subList(from, to), this::signed);
      from = to;
    }
  }

  /** Deletes znodes that exist and have no children. */
  void delete(List<String> paths) throws IOException {
    for (List<String> part : Lists.partition(paths, DELETIONS_PER_REQUEST)) {
      commit(part, (op, path) -> op.delete().forPath(path));
    }
  }

  private CuratorOp signed(TransactionOp op, Write write) throws Exception {
    String path = write.path();
    byte[] data = zooKeeper.sign(path, write.data());
    return write.create()
        ? op.create().withACL(zooKeeper.aclOf(path)).forPath(path, data)
        : op.setData().forPath(path, data);
  }

  /** One transaction, which fails unless the epoch is still this one. */
  private <T> void commit(List<T> items, Operation<T> operation) throws IOException {
    zooKeeper.send(
        curator -> {
          TransactionOp op = curator.transactionOp();
          List<CuratorOp> ops = new ArrayList<>();
          ops.add(op.check().withVersion(epoch).forPath(zooKeeper.layout().leader()));
          for (T item : items) {
            ops.add(operation.of(op, item));
          }
          return curator.transaction().forOperations(ops);
        });
  }
}
