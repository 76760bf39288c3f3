package io.tailrace.agent.batch;

import io.tailrace.proto.batch.BatchIndex;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ForkJoinTask;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Collects events into batches, reusing its buffers. One thread at a time. */
public final class BatchBuilder {
  // These count towards a batch's size, and so keep it within the limits on runs and headers.
  private static final int RUN_OVERHEAD_BYTES = 24;
  private static final int HEADER_OVERHEAD_BYTES = 16;

  private final RunWriter runs = new RunWriter();

  /** The rest of the index. Protobuf messages merge when one follows the other. */
  private final BatchIndex.Builder lengths = BatchIndex.newBuilder();

  private final IntSupplier target;
  private final Packer packer;
  private int targetBytes;
  private byte[] raw = new byte[0];
  private int bodyBytes;
  private int headerBytes;
  private int events;
  private boolean explicitLengths;

  private long timeMillis;
  private Map<String, String> given = Headers.NONE;
  private Headers headers = Headers.NONE;
  private int runFirstEvent;

  /** Until it is done, it has the packer and {@link #rawAside} to itself. */
  private @Nullable ForkJoinTask<Batch> aside;

  private byte[] rawAside = new byte[0];

  public BatchBuilder() {
    this(() -> Batch.TARGET_BYTES, true);
  }

  /**
   * @param target is asked before each batch at what size that is full
   * @param compresses false for batches that are only opened to be built anew
   */
  public BatchBuilder(IntSupplier target, boolean compresses) {
    this.target = target;
    packer = new Packer(compresses);
    targetBytes = target.getAsInt();
  }

  /** Sets the time and headers of the events added from now on. The map must not change. */
  public void startRun(long timeMillis, Map<String, String> headers) {
    Headers next = headers == given ? this.headers : Headers.copyOf(headers);
    given = headers;
    if (timeMillis != this.timeMillis || !next.isSameAs(this.headers)) {
      endRun();
      this.timeMillis = timeMillis;
      this.headers = next;
    }
  }

  /** Adds one event, whose body may hold any bytes. */
  public void add(byte[] body, int offset, int length) {
    if (!explicitLengths && LineFeeds.next(body, offset, offset + length) >= 0) {
      explicitLengths = true;
      addLengths(0);
    }
    if (explicitLengths) {
      lengths.addBodyLengths(length);
    }
    reserve(length + 1);
    System.arraycopy(body, offset, raw, bodyBytes, length);
    raw[bodyBytes + length] = '\n';
    bodyBytes += length + 1;
    events++;
  }

  /** Adds {@code lines} events in one copy: bytes with that many line feeds, one of them last. */
  public void addLines(byte[] bytes, int offset, int length, int lines) {
    reserve(length);
    System.arraycopy(bytes, offset, raw, bodyBytes, length);
    bodyBytes += length;
    events += lines;
    if (explicitLengths) {
      addLengths(bodyBytes - length);
    }
  }

  /** Adds the events {@code [from, to)} of an open batch, with their times and headers. */
  public void addAll(Events source, int from, int to) {
    for (Run run : source.runs()) {
      for (int event = Math.max(from, run.firstEvent());
          event < Math.min(to, run.endEvent());
          event++) {
        startRun(run.timeMillis(), run.headers());
        add(source.bytes(), source.offset(event), source.length(event));
      }
    }
  }

  public int events() {
    return events;
  }

  /** About how much the batch will open to. */
  public int bytes() {
    return bodyBytes + headerBytes;
  }

  public boolean isEmpty() {
    return events == 0;
  }

  /** The size at which it is full. */
  public int targetBytes() {
    return targetBytes;
  }

  public boolean isFull() {
    return bytes() >= targetBytes;
  }

  /** Makes a batch of what was added, and starts the next, with the same time and headers. */
  public Batch build() {
    return packer.pack(takeContents());
  }

  /** Likewise, on a free thread. If there is none, whoever joins the task does the work. */
  public ForkJoinTask<Batch> buildAside() {
    Packer.Contents contents = takeContents();
    byte[] taken = raw;
    raw = rawAside;
    rawAside = taken;
    aside = ForkJoinTask.adapt(() -> packer.pack(contents)).fork();
    return aside;
  }

  /** Drops what was added. */
  public void clear() {
    targetBytes = target.getAsInt();
    runs.clear();
    lengths.clear();
    bodyBytes = 0;
    headerBytes = 0;
    events = 0;
    explicitLengths = false;
    runFirstEvent = 0;
    if (raw.length > Batch.MOST_KEPT_BYTES) {
      raw = new byte[0];
    }
  }

  private Packer.Contents takeContents() {
    if (aside != null) {
      aside.quietlyJoin();
      aside = null;
    }
    endRun();
    byte[] lengthBytes = lengths.build().toByteArray();
    int rawBytes = bodyBytes + runs.length() + lengthBytes.length;
    if (events == 0 || events > Batch.MAX_EVENTS || rawBytes > Batch.MAX_RAW_BYTES) {
      throw new IllegalStateException("no batch holds " + events + " events in " + rawBytes + " B");
    }
    reserve(rawBytes - bodyBytes);
    runs.copyTo(raw, bodyBytes);
    System.arraycopy(lengthBytes, 0, raw, bodyBytes + runs.length(), lengthBytes.length);
    Packer.Contents contents = new Packer.Contents(raw, events, bodyBytes, rawBytes);
    clear();
    return contents;
  }

  private void endRun() {
    if (events == runFirstEvent) {
      return;
    }
    runs.add(events - runFirstEvent, timeMillis, headers);
    headerBytes +=
        RUN_OVERHEAD_BYTES + HEADER_OVERHEAD_BYTES * headers.size() + (int) headers.chars();
    runFirstEvent = events;
  }

  private void addLengths(int from) {
    int start = from;
    while (start < bodyBytes) {
      int end = LineFeeds.next(raw, start, bodyBytes);
      lengths.addBodyLengths(end - start);
      start = end + 1;
    }
  }

  private void reserve(int more) {
    int needed = bodyBytes + more;
    if (needed > raw.length) {
      raw = Arrays.copyOf(raw, needed + Math.min(needed / 4, 2 * Batch.TARGET_BYTES));
    }
  }
}
