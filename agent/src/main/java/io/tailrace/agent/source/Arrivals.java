package io.tailrace.agent.source;

import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.topology.model.Metric;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * Events that have come over the network and are not yet in the journal. They stay here through its
 * failures. Any thread may add; only the source's stores.
 */
public final class Arrivals {
  private final SourceContext context;
  private final Intake intake;
  private final BatchBuilder builder;
  private final Deque<Batch> sealed = new ArrayDeque<>();
  private long sealedBytes;
  private long timeMillis;

  public Arrivals(SourceContext context) {
    this.context = context;
    builder = new BatchBuilder(context.journal()::batchBytes, /* compresses= */ true);
    intake = new Intake(context);
  }

  /** The events that follow were received now. */
  public synchronized void noteTime() {
    timeMillis = context.clock().epochMillis();
  }

  /** The headers must not change. */
  public synchronized void add(Map<String, String> headers, byte[] body, int offset, int length) {
    builder.startRun(timeMillis, headers);
    builder.add(body, offset, length);
    if (builder.isFull()) {
      seal();
    }
  }

  /** Counts an event whose line goes on in the next. */
  public void noteSplit() {
    context.health().add(Metric.EVENTS_SPLIT, 1);
    context
        .health()
        .notice(
            "split",
            "lines were split into several events: one was over 1 MiB, or the unfinished ones together over 32 MiB");
  }

  public synchronized boolean isEmpty() {
    return sealed.isEmpty() && builder.isEmpty();
  }

  /** What the whole batches that wait here take, compressed. */
  public synchronized long sealedBytes() {
    return sealedBytes;
  }

  /**
   * Stores as much as the journal has room for. If that is all, it is right to answer for it.
   *
   * @return how many milliseconds may pass before the next call
   */
  public long store() throws JournalException {
    if (context.journal().hasRoom()) {
      // A sync for each batch, so that a failure leaves none of them both stored and waiting.
      for (Batch batch : sealAll()) {
        intake.append(batch);
        intake.settle(false);
        dropFirst();
      }
    }
    return intake.settle(false);
  }

  public void rewind() {
    intake.rewind();
  }

  /** For events that no client can send again: stores them, or reports their loss. */
  public void storeOrReport() {
    String cause = "the journal is full";
    try {
      store();
    } catch (JournalException e) {
      intake.rewind();
      cause = Causes.of(e);
    }
    long lost = sealAll().stream().mapToLong(Batch::events).sum();
    if (lost > 0) {
      context.health().add(Metric.EVENTS_LOST, lost);
      context.health().gap(lost + " events were received before a stop, but are lost: " + cause);
    }
  }

  public void close() {
    intake.close();
  }

  private synchronized List<Batch> sealAll() {
    if (!builder.isEmpty()) {
      seal();
    }
    return List.copyOf(sealed);
  }

  private void seal() {
    Batch batch = builder.build();
    sealed.add(batch);
    sealedBytes += batch.encoded().remaining();
  }

  private synchronized void dropFirst() {
    sealedBytes -= sealed.remove().encoded().remaining();
  }
}
