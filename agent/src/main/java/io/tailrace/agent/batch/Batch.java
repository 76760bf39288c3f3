package io.tailrace.agent.batch;

import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Exception;
import net.jpountz.lz4.LZ4Factory;
import net.jpountz.lz4.LZ4SafeDecompressor;

/**
 * Events, compressed once where they were read. A batch crosses journals and hops as it is, and
 * {@link Events} opens it where it is written out. Immutable.
 *
 * <pre>
 * 0        4        8            12           16
 * | version | events | body bytes | raw bytes | LZ4 block ...      (big-endian int32s)
 *
 * The block's raw bytes: every body followed by a line feed, then a BatchIndex.
 * </pre>
 */
public final class Batch {
  /** Sources stop adding events at this size. */
  public static final int TARGET_BYTES = 1 << 20;

  /** The most that a batch may open to. */
  public static final int MAX_RAW_BYTES = 64 << 20;

  /** The most that a batch may take in a journal or a frame: LZ4 can expand its input a little. */
  public static final int MAX_ENCODED_BYTES = MAX_RAW_BYTES + (1 << 20);

  // What an open batch costs besides its bytes follows these counts, and not its size. Each is
  // well above what a source can add to a batch that is not yet full.
  static final int MAX_EVENTS = 2 * TARGET_BYTES + (1 << 16);
  static final int MAX_RUNS = 1 << 16;
  static final int MAX_HEADERS = 1 << 17;
  static final int MAX_INDEX_BYTES = 16 << 20;

  /** No LZ4 block opens to more than this many times its size. */
  private static final long MOST_COMPRESSION = 255;

  private static final LZ4SafeDecompressor LZ4 = LZ4Factory.fastestInstance().safeDecompressor();

  /**
   * A larger buffer is not used again, so that one huge event does not cost its memory for good.
   */
  static final int MOST_KEPT_BYTES = 4 * TARGET_BYTES;

  static final int VERSION = 1;
  static final int HEADER_BYTES = 16;
  private static final int EVENTS_OFFSET = 4;
  private static final int BODY_BYTES_OFFSET = 8;
  private static final int RAW_BYTES_OFFSET = 12;

  private final ByteBuffer encoded;

  Batch(ByteBuffer encoded) {
    this.encoded = encoded;
  }

  /** Views the remaining bytes of a heap buffer, which must never change, as a batch. */
  public static Batch wrap(ByteBuffer bytes) throws MalformedBatchException {
    if (bytes.remaining() < HEADER_BYTES || bytes.remaining() > MAX_ENCODED_BYTES) {
      throw new MalformedBatchException("a batch cannot be " + bytes.remaining() + " bytes long");
    }
    Batch batch = new Batch(bytes.slice());
    int version = batch.encoded.getInt(0);
    if (version != VERSION) {
      throw new MalformedBatchException(
          "batch format " + version + " is not known to this agent, which reads " + VERSION);
    }
    if (batch.events() < 1
        || batch.bodyBytes() < batch.events()
        || batch.rawBytes() < batch.bodyBytes()
        || batch.rawBytes() > Math.min(MAX_RAW_BYTES, MOST_COMPRESSION * bytes.remaining())) {
      throw new MalformedBatchException("a batch's sizes do not fit together");
    }
    requireAtMost(batch.events(), MAX_EVENTS, "events");
    requireAtMost(batch.indexBytes(), MAX_INDEX_BYTES, "bytes of headers");
    return batch;
  }

  static void requireAtMost(int count, int limit, String what) throws MalformedBatchException {
    if (count > limit) {
      throw new MalformedBatchException("a batch is over the limit of " + limit + " " + what);
    }
  }

  /** Checks the limits that {@link #wrap} cannot see. Most batches need not be opened for it. */
  public void checkIndex() throws MalformedBatchException {
    if (IndexReader.mayPassLimits(this)) {
      new Events().open(this);
    }
  }

  public int events() {
    return encoded.getInt(EVENTS_OFFSET);
  }

  /** The size of the bodies, with one line feed each. */
  public int bodyBytes() {
    return encoded.getInt(BODY_BYTES_OFFSET);
  }

  /** The batch as it is stored and sent. */
  public ByteBuffer encoded() {
    return encoded.duplicate();
  }

  int rawBytes() {
    return encoded.getInt(RAW_BYTES_OFFSET);
  }

  int indexBytes() {
    return rawBytes() - bodyBytes();
  }

  void decompress(byte[] raw) throws MalformedBatchException {
    int start = encoded.arrayOffset() + HEADER_BYTES;
    int length = encoded.remaining() - HEADER_BYTES;
    try {
      if (LZ4.decompress(encoded.array(), start, length, raw, 0, rawBytes()) != rawBytes()) {
        throw new MalformedBatchException("a batch is shorter than it says");
      }
    } catch (LZ4Exception e) {
      throw new MalformedBatchException("a batch cannot be opened", e);
    }
  }
}
