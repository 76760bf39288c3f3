package io.tailrace.agent.batch;

import java.nio.ByteBuffer;
import net.jpountz.lz4.LZ4Compressor;
import net.jpountz.lz4.LZ4Factory;

/** Makes a {@link Batch} of its raw bytes. One thread at a time. */
final class Packer {
  private static final LZ4Compressor LZ4 = LZ4Factory.fastestInstance().fastCompressor();

  // After several full batches in a row that did not shrink, the next few are not worth trying.
  private static final double WORTHWHILE_SHARE = 0.95;
  private static final int MISSES_TO_SKIP = 4;
  private static final int SKIPPED_BATCHES = 7;

  /** The bodies, and then the index, in the first {@code rawBytes} of {@code raw}. */
  @SuppressWarnings("ArrayRecordComponent") // A copy would cost what the builder saves.
  record Contents(byte[] raw, int events, int bodyBytes, int rawBytes) {}

  private final boolean compresses;
  private byte[] compressed = new byte[0];
  private long missesInARow;
  private int skipsLeft;

  Packer(boolean compresses) {
    this.compresses = compresses;
  }

  Batch pack(Contents contents) {
    boolean full =
        contents.rawBytes >= Batch.TARGET_BYTES / 2 && contents.rawBytes <= 2 * Batch.TARGET_BYTES;
    if (!compresses) {
      return new Batch(copy(contents).flip());
    }
    if (full && skipsLeft > 0) {
      skipsLeft--;
      return new Batch(copy(contents).flip());
    }
    ByteBuffer encoded = compress(contents).flip();
    if (full) {
      missesInARow = encoded.limit() > contents.rawBytes * WORTHWHILE_SHARE ? missesInARow + 1 : 0;
      skipsLeft = missesInARow >= MISSES_TO_SKIP ? SKIPPED_BATCHES : 0;
    }
    return new Batch(encoded);
  }

  private ByteBuffer compress(Contents contents) {
    if (compressed.length < LZ4.maxCompressedLength(contents.rawBytes)) {
      compressed = new byte[LZ4.maxCompressedLength(contents.raw.length)];
    }
    int blockBytes = LZ4.compress(contents.raw, 0, contents.rawBytes, compressed, 0);
    ByteBuffer encoded = header(contents, blockBytes).put(compressed, 0, blockBytes);
    if (compressed.length > Batch.MOST_KEPT_BYTES) {
      compressed = new byte[0];
    }
    return encoded;
  }

  /** An LZ4 block of one literal. Its length is the sum of a nibble and the bytes after it. */
  private static ByteBuffer copy(Contents contents) {
    ByteBuffer encoded = header(contents, LZ4.maxCompressedLength(contents.rawBytes));
    encoded.put((byte) (Math.min(contents.rawBytes, 0xF) << 4));
    for (int rest = contents.rawBytes - 0xF; rest >= 0; rest -= 0xFF) {
      encoded.put((byte) Math.min(rest, 0xFF));
    }
    return encoded.put(contents.raw, 0, contents.rawBytes);
  }

  private static ByteBuffer header(Contents contents, int roomForBlock) {
    return ByteBuffer.allocate(Batch.HEADER_BYTES + roomForBlock)
        .putInt(Batch.VERSION)
        .putInt(contents.events)
        .putInt(contents.bodyBytes)
        .putInt(contents.rawBytes);
  }
}
