package io.tailrace.agent.source.taildir.file;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The text in an open file, whether or not it is compressed. */
public interface Content extends Closeable {
  /**
   * Opens the file {@code id}.
   *
   * @throws NoSuchFileException if it is no longer at {@code path}
   */
  static Content open(Disk disk, Path path, String id, boolean gzipped) throws IOException {
    // Before, since opening a FIFO would block; after, since the name may have passed to another.
    requireAt(disk, path, id);
    FileChannel channel = disk.open(path);
    try {
      requireAt(disk, path, id);
    } catch (IOException e) {
      channel.close();
      throw e;
    }
    return gzipped ? new GzipContent(channel) : new PlainContent(channel);
  }

  /** Reads {@code length} bytes, or fewer at the end, and says how many. */
  int read(long position, byte[] into, int offset, int length) throws IOException;

  /** Where the text ends: before any NULs with which a program has reserved room for more. */
  long length() throws IOException;

  /** The size of the file itself. */
  long fileSize() throws IOException;

  /** Whether {@link #length} found that an archive stops short of its end. */
  default boolean isCutShort() {
    return false;
  }

  private static void requireAt(Disk disk, Path path, String id) throws IOException {
    if (Stamp.ifAt(disk, path, id) == null) {
      throw new NoSuchFileException(path.toString());
    }
  }
}
