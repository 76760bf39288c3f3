package io.tailrace.agent.source.taildir.file;

import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;

/**
 * The text in a gzip archive. A read may overlap the one before; one that starts earlier than that
 * unpacks the archive from its beginning again.
 */
final class GzipContent implements Content {
  private final FileChannel channel;
  private @Nullable InputStream stream;
  private byte[] kept = new byte[0];
  private long keptFrom;
  private int keptBytes;
  private boolean ended;
  private boolean cutShort;

  GzipContent(FileChannel channel) {
    this.channel = channel;
  }

  @Override
  public int read(long position, byte[] into, int offset, int length) throws IOException {
    if (position < keptFrom) {
      restart();
    }
    while (keptFrom + keptBytes < position && !ended) {
      dropBefore(keptFrom + keptBytes);
      fill(Nuls.BLOCK_BYTES);
    }
    dropBefore(Math.min(position, keptFrom + keptBytes));
    fill(length);
    int count = Math.min(length, keptBytes);
    System.arraycopy(kept, 0, into, offset, count);
    return count;
  }

  @Override
  public long length() throws IOException {
    byte[] block = new byte[Nuls.BLOCK_BYTES];
    long nonNulEnd = 0;
    // The blocks overlap, so that the last bytes are still at hand for their mark.
    for (long from = 0; ; from += block.length - Marks.WINDOW_BYTES) {
      int count = read(from, block, 0, block.length);
      int text = count - Nuls.trailing(block, count);
      nonNulEnd = text > 0 ? from + text : nonNulEnd;
      if (count < block.length) {
        return Nuls.textEnd(nonNulEnd, from + count);
      }
    }
  }

  @Override
  public long fileSize() throws IOException {
    return channel.size();
  }

  @Override
  public boolean isCutShort() {
    return cutShort;
  }

  @Override
  public void close() throws IOException {
    try (channel) {
      restart();
    }
  }

  private void restart() throws IOException {
    if (stream != null) {
      stream.close();
      stream = null;
    }
    keptFrom = 0;
    keptBytes = 0;
    ended = false;
  }

  private void dropBefore(long position) {
    int dropped = (int) (position - keptFrom);
    keptBytes -= dropped;
    keptFrom = position;
    System.arraycopy(kept, dropped, kept, 0, keptBytes);
  }

  private void fill(int bytes) throws IOException {
    if (kept.length < bytes) {
      kept = Arrays.copyOf(kept, bytes);
    }
    try {
      while (keptBytes < bytes && !ended) {
        int count = stream().read(kept, keptBytes, bytes - keptBytes);
        ended = count < 0;
        keptBytes += Math.max(0, count);
      }
    } catch (EOFException e) {
      ended = true;
      cutShort = true;
    }
  }

  private InputStream stream() throws IOException {
    if (stream == null) {
      InputStream file =
          new FilterInputStream(Channels.newInputStream(channel.position(0))) {
            @Override
            public void close() {
              // The descriptor outlives each pass over the archive.
            }
          };
      stream = new GZIPInputStream(file, Nuls.BLOCK_BYTES);
    }
    return stream;
  }
}
