package io.tailrace.agent.sink.hdfs.format;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** Bytes that wait to be compressed. */
final class Buffer extends ByteArrayOutputStream {
  /** Large enough to compress well, and small enough for hundreds of open files. */
  static final int BLOCK_BYTES = 256 << 10;

  /** Writes the bytes as one member, and forgets them. */
  void compressTo(Codec codec, OutputStream out) throws IOException {
    codec.compress(buf, 0, count, out);
    reset();
  }

  /** Gives back the memory of an empty buffer, as its file may now lie idle. */
  void shrink() {
    buf = new byte[0];
  }
}
