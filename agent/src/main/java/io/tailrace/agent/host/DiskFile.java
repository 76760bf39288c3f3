package io.tailrace.agent.host;

import java.io.IOException;
import java.nio.ByteBuffer;

/** An open file of a {@link Disk}. */
public interface DiskFile extends AutoCloseable {
  long size() throws IOException;

  /** Reads into a new heap buffer, which is shorter than asked only where the file ends. */
  ByteBuffer read(long offset, int length) throws IOException;

  /** Writes all remaining bytes, and leaves the buffer's position alone. */
  void write(long offset, ByteBuffer bytes) throws IOException;

  void truncate(long size) throws IOException;

  void sync() throws IOException;

  /** Never fails: what matters was synced, and the rest is not relied on. */
  @Override
  void close();
}
