package io.tailrace.agent.source.taildir.file;

import io.tailrace.agent.host.LocalDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;

/** A file's bytes as they are. */
final class PlainContent implements Content {
  private final FileChannel channel;

  PlainContent(FileChannel channel) {
    this.channel = channel;
  }

  @Override
  public int read(long position, byte[] into, int offset, int length) throws IOException {
    int done = 0;
    while (done < length) {
      int wanted = Math.min(length - done, LocalDisk.TRANSFER_BYTES);
      int count = channel.read(ByteBuffer.wrap(into, offset + done, wanted), position + done);
      if (count < 0) {
        break;
      }
      done += count;
    }
    return done;
  }

  @Override
  public long length() throws IOException {
    long size = channel.size();
    long end = size;
    byte[] block = new byte[Nuls.SHORTEST_RUN];
    while (end > 0) {
      long from = Math.max(0, end - block.length);
      int count = read(from, block, 0, (int) (end - from));
      end = from + count - Nuls.trailing(block, count);
      if (end > from) {
        break;
      }
      if (block.length < Nuls.BLOCK_BYTES) {
        block = new byte[Nuls.BLOCK_BYTES];
      }
    }
    return Nuls.textEnd(end, size);
  }

  @Override
  public long fileSize() throws IOException {
    return channel.size();
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }
}
