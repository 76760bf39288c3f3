package io.tailrace.agent.storage;

import java.nio.ByteBuffer;
import java.util.zip.CRC32C;

/** The one checksum of files and hops. */
public final class Checksums {
  private Checksums() {}

  /** The CRC-32C of the buffers' remaining bytes, which stay unread. */
  public static int of(ByteBuffer... parts) {
    CRC32C crc = new CRC32C();
    for (ByteBuffer part : parts) {
      crc.update(part.duplicate());
    }
    return (int) crc.getValue();
  }
}
