package io.tailrace.agent.batch;

import io.tailrace.proto.batch.BatchIndex;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.function.IntSupplier;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/** Collects events into batches, reusing its buffers. One thread at a time. */
public final class BatchBuilder {
  private static final LZ4Compressor LZ4 = LZ4Factory.fastestInstance().fastCompressor();

  // These count towards a batch's size, and so keep it within the limits on runs and headers.
  private static final int RUN_OVERHEAD_BYTES = 24;
  private static final int HEADER_OVERHEAD_BYTES = 16;

  private final RunWriter runs = new RunWriter();

  /** The rest of the index. Protobuf messages merge when one follows the other. */
  private final BatchIndex.Builder lengths = BatchIndex.newBuilder();

  private final IntSupplier target;
  private final boolean compresses;
  private int targetBytes;
  private byte[] raw = new byte[0];
  private byte[] compressed = new byte[0];
  private int bodyBytes;
  private int headerBytes;
  private int events;
  private boolean explicitLengths;

  private long timeMillis;
  private Map<String, String> given = Headers.NONE;
  private Headers headers = Headers.NONE;
  private int runFirstEvent;

  public BatchBuilder() {
    this(() -> Batch.TARGET_BYTES, true);
  }

  /**
   * @param target is asked before each batch at what size that is full
   * @param compresses false for batches that are opened at once, and never stored
   */
  public BatchBuilder(IntSupplier target, boolean compresses) {
    this.target = target;
    this.compresses = compresses;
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

  /** Compresses what was added and starts the next batch, with the same time and headers. */
  public Batch build() {
    endRun();
    byte[] lengthBytes = lengths.build().toByteArray();
    int rawBytes = bodyBytes + runs.length() + lengthBytes.length;
    if (events == 0 || events > Batch.MAX_EVENTS || rawBytes > Batch.MAX_RAW_BYTES) {
      throw new IllegalStateException("no batch holds " + events + " events in " + rawBytes + " B");
    }
    reserve(rawBytes - bodyBytes);
    runs.copyTo(raw, bodyBytes);
    System.arraycopy(lengthBytes, 0, raw, bodyBytes + runs.length(), lengthBytes.length);
    ByteBuffer encoded = (compresses ? compress(rawBytes) : copy(rawBytes)).flip();
    encoded.putInt(Batch.VERSION).putInt(events).putInt(bodyBytes).putInt(rawBytes).rewind();
    clear();
    return new Batch(encoded);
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
    // One huge event must not cost its memory for good.
    if (raw.length > 4 * Batch.TARGET_BYTES) {
      raw = new byte[0];
      compressed = new byte[0];
    }
  }

  private ByteBuffer compress(int rawBytes) {
    if (compressed.length < LZ4.maxCompressedLength(rawBytes)) {
      compressed = new byte[LZ4.maxCompressedLength(raw.length)];
    }
    int blockBytes = LZ4.compress(raw, 0, rawBytes, compressed, 0, compressed.length);
    return afterHeader(blockBytes).put(compressed, 0, blockBytes);
  }

  /**
   * An LZ4 block of one literal: its length, in a nibble and then in bytes that add up, and itself.
   */
  private ByteBuffer copy(int rawBytes) {
    ByteBuffer encoded = afterHeader(LZ4.maxCompressedLength(rawBytes));
    encoded.put((byte) (Math.min(rawBytes, 0xF) << 4));
    for (int rest = rawBytes - 0xF; rest >= 0; rest -= 0xFF) {
      encoded.put((byte) Math.min(rest, 0xFF));
    }
    return encoded.put(raw, 0, rawBytes);
  }

  private static ByteBuffer afterHeader(int blockBytes) {
    return ByteBuffer.allocate(Batch.HEADER_BYTES + blockBytes).position(Batch.HEADER_BYTES);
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
