package io.tailrace.agent.sink.hdfs.format;

import java.io.IOException;
import java.io.OutputStream;

/** Compresses into a row of whole members, so that the file can be cut after any flush. */
final class MemberStream extends OutputStream {
  private final Codec codec;
  private final OutputStream out;
  private final Buffer waiting = new Buffer();

  MemberStream(Codec codec, OutputStream out) {
    this.codec = codec;
    this.out = out;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b});
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    if (waiting.size() + length > Buffer.BLOCK_BYTES) {
      endMember();
    }
    if (length > Buffer.BLOCK_BYTES) {
      codec.compress(bytes, offset, length, out);
    } else {
      waiting.write(bytes, offset, length);
    }
  }

  @Override
  public void flush() throws IOException {
    endMember();
    waiting.shrink();
  }

  @Override
  public void close() throws IOException {
    flush();
  }

  private void endMember() throws IOException {
    if (waiting.size() > 0) {
      waiting.compressTo(codec, out);
    }
  }
}
