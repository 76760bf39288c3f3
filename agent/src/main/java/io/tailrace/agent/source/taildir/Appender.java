package io.tailrace.agent.source.taildir;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.journal.JournalWriter;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import org.jspecify.annotations.Nullable;

/**
 * Appends batches in order, each with its progress. Compressing is over half the work on a backlog,
 * so a full batch is compressed by another thread while the next is read.
 */
final class Appender {
  private record Pending(ForkJoinTask<Batch> batch, Map<String, ByteString> changes) {}

  private final JournalWriter journal;
  private final BatchBuilder builder;
  private @Nullable Pending pending;

  Appender(JournalWriter journal, BatchBuilder builder) {
    this.journal = journal;
    this.builder = builder;
  }

  /** Takes the builder's events. They reach the journal by the next append or flush. */
  void appendSoon(Map<String, ByteString> changes) throws JournalException {
    if (!isForAnotherThread()) {
      append(changes);
      return;
    }
    Pending next = new Pending(builder.buildAside(), changes);
    flush();
    pending = next;
  }

  /** Appends the builder's events, if it has any. */
  void append(Map<String, ByteString> changes) throws JournalException {
    flush();
    journal.append(builder.isEmpty() ? null : builder.build(), changes);
  }

  void flush() throws JournalException {
    Pending due = pending;
    pending = null;
    if (due != null) {
      journal.append(due.batch().join(), due.changes());
    }
  }

  /** Drops all that has not reached the journal. */
  void clear() {
    pending = null;
    builder.clear();
  }

  /**
   * A rate limit must hear of each of its smaller batches before more is read. A huge batch would
   * stay in memory until the next one, and one for interceptors is not compressed yet.
   */
  private boolean isForAnotherThread() {
    return builder.targetBytes() == Batch.TARGET_BYTES
        && builder.bytes() <= 2 * Batch.TARGET_BYTES
        && !journal.rebuildsBatches();
  }
}
