package io.tailrace.agent.source.taildir.file;

/** Finds the runs of NULs that are holes or padding, and so not text. */
final class Nuls {
  /** Shorter runs occur in UTF-16 and UTF-32. */
  static final int SHORTEST_RUN = 4;

  static final int BLOCK_BYTES = 64 << 10;

  private Nuls() {}

  static int leading(byte[] bytes, int length) {
    int count = 0;
    while (count < length && bytes[count] == 0) {
      count++;
    }
    return count;
  }

  static int trailing(byte[] bytes, int length) {
    int end = length;
    while (end > 0 && bytes[end - 1] == 0) {
      end--;
    }
    return length - end;
  }

  /** Where text ends, given where its last byte other than NUL and where all bytes end. */
  static long textEnd(long nonNulEnd, long end) {
    return end - nonNulEnd < SHORTEST_RUN ? end : nonNulEnd;
  }
}
