package io.tailrace.agent.source.taildir.file;

import io.tailrace.proto.taildir.Mark;
import java.io.IOException;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

/** Makes and checks the checksums by which a log is known, whatever file holds it. */
public final class Marks {
  public static final int WINDOW_BYTES = 4096;
  public static final Mark NONE = Mark.getDefaultInstance();

  private Marks() {}

  /** Marks the bytes before {@code to}, which lies at {@code end} in the file. */
  public static Mark before(byte[] bytes, int to, long end) {
    int length = Math.min(to, WINDOW_BYTES);
    if (length == 0) {
      return Mark.newBuilder().setEnd(end).build();
    }
    CRC32C high = new CRC32C();
    CRC32 low = new CRC32();
    high.update(bytes, to - length, length);
    low.update(bytes, to - length, length);
    long checksum = (high.getValue() << Integer.SIZE) | low.getValue();
    return Mark.newBuilder().setEnd(end).setLength(length).setChecksum(checksum).build();
  }

  /** Marks the bytes before {@code end}. */
  public static Mark before(Content content, long end) throws IOException {
    return read(content, end, (int) Math.min(end, WINDOW_BYTES));
  }

  /**
   * Marks the first bytes of text. A hole comes before them if the file was truncated under a
   * writer that keeps its own offset.
   *
   * @param from where a hole is known to reach
   */
  public static Mark head(Content content, long from) throws IOException {
    byte[] window = new byte[WINDOW_BYTES];
    long start = from;
    int count = content.read(start, window, 0, window.length);
    if (Nuls.leading(window, count) >= Nuls.SHORTEST_RUN) {
      start = endOfHole(content, start);
      count = content.read(start, window, 0, window.length);
    }
    int length = (int) Nuls.textEnd(count - Nuls.trailing(window, count), count);
    return length == 0 ? NONE : before(window, length, start + length);
  }

  public static long start(Mark mark) {
    return mark.getEnd() - mark.getLength();
  }

  public static boolean isIn(Content content, Mark mark) throws IOException {
    return mark.getLength() == 0 || mark.equals(read(content, mark.getEnd(), mark.getLength()));
  }

  /** Whether two marks show, with no reading, that their files differ. */
  public static boolean contradict(Mark one, Mark other) {
    return one.getEnd() == other.getEnd()
        && one.getLength() == other.getLength()
        && one.getChecksum() != other.getChecksum();
  }

  private static Mark read(Content content, long end, int length) throws IOException {
    byte[] window = new byte[length];
    return before(window, content.read(end - length, window, 0, length), end);
  }

  private static long endOfHole(Content content, long from) throws IOException {
    byte[] block = new byte[Nuls.BLOCK_BYTES];
    long at = from;
    int nuls;
    do {
      nuls = Nuls.leading(block, content.read(at, block, 0, block.length));
      at += nuls;
    } while (nuls == block.length);
    return at;
  }
}
