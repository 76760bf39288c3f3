package io.tailrace.agent.sink.hdfs;

import io.tailrace.agent.health.Health;
import io.tailrace.agent.health.Metric;
import io.tailrace.agent.sink.SinkContext;
import io.tailrace.agent.sink.hdfs.store.Store;
import io.tailrace.proto.hdfs.HdfsFile;
import io.tailrace.proto.hdfs.HdfsState;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Brings a dead writer's files back to its last checkpoint, and finishes them. It touches only the
 * hidden names in that checkpoint, and each step can be repeated after a crash.
 */
final class Recovery {
  private static final long STUCK_MILLIS = 30_000;

  private final HdfsState state;
  private final Store.Connector connector;
  private final long startedAt;
  private final String problemKey;
  private final Set<HdfsFile> waiting;
  private @Nullable Store connected;

  Recovery(HdfsState state, Store.Connector connector, long startedAt) {
    this.state = state;
    this.connector = connector;
    this.startedAt = startedAt;
    this.problemKey = "recovery " + state.hashCode();
    this.waiting = new LinkedHashSet<>(state.getFilesList());
  }

  /** Does what it can without waiting, and says whether that was all. */
  boolean advance(SinkContext context) throws IOException {
    if (connected == null) {
      connected = connector.connect(context, state.getRoot());
    }
    Store store = connected;
    boolean keepConnection = false;
    try {
      for (HdfsFile file : List.copyOf(waiting)) {
        if (recover(store, file, context.health())) {
          store.syncFolder(file.getFolder());
          waiting.remove(file);
        }
      }
      report(store, context);
      keepConnection = !waiting.isEmpty();
      return waiting.isEmpty();
    } finally {
      if (!keepConnection) {
        connected = null;
        store.close();
      }
    }
  }

  private static boolean recover(Store store, HdfsFile file, Health health) throws IOException {
    String path = FileNames.hiddenPath(file);
    if (store.length(path).isEmpty()) {
      // A complete file was renamed, and a job may have moved it on since.
      if (!file.getComplete() && file.getLength() > 0 && !FileNames.seemsPublished(store, file)) {
        Gaps.gone(health, store, file);
      }
      return true;
    }
    if (file.getLength() == 0) {
      store.delete(path);
      return true;
    }
    OptionalLong closedLength =
        store.recoverLease(path) ? store.length(path) : OptionalLong.empty();
    if (closedLength.isEmpty()) {
      return false;
    }
    long length = closedLength.getAsLong();
    if (length > file.getLength()) {
      boolean cut = store.truncate(path, file.getLength());
      health.add(Metric.FILES_TRUNCATED, 1);
      if (!cut) {
        return false;
      }
    } else if (length < file.getLength()) {
      Gaps.shorter(health, store, file, length);
    }
    if (length == 0) {
      store.delete(path);
    } else if (FileNames.publish(store, file)) {
      health.add(Metric.FILES_RECOVERED, 1);
    } else {
      return false;
    }
    return true;
  }

  private void report(Store store, SinkContext context) {
    if (waiting.isEmpty()) {
      context.health().clear(problemKey);
    } else if (context.clock().tickMillis() - startedAt >= STUCK_MILLIS) {
      String url = FileNames.url(store, waiting.iterator().next());
      context
          .health()
          .problem(problemKey, "still waiting for the lease on " + url + "; are its DataNodes up?");
    }
  }
}
