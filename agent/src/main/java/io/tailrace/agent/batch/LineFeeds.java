package io.tailrace.agent.batch;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Finds line feeds eight bytes at a time. */
public final class LineFeeds {
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ALL_LINE_FEEDS = 0x0A0A0A0A0A0A0A0AL;
  private static final long ALL_RETURNS = 0x0D0D0D0D0D0D0D0DL;
  private static final long LOW_BITS = 0x7F7F7F7F7F7F7F7FL;

  private LineFeeds() {}

  /** The index of the first line feed in {@code [from, to)}, or -1. */
  public static int next(byte[] bytes, int from, int to) {
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long marks = marks((long) WORDS.get(bytes, at), ALL_LINE_FEEDS);
      if (marks != 0) {
        return at + Long.numberOfTrailingZeros(marks) / Byte.SIZE;
      }
    }
    for (; at < to; at++) {
      if (bytes[at] == '\n') {
        return at;
      }
    }
    return -1;
  }

  /** The index of the last line feed in {@code [from, to)}, or -1. */
  public static int last(byte[] bytes, int from, int to) {
    for (int at = to - 1; at >= from; at--) {
      if (bytes[at] == '\n') {
        return at;
      }
    }
    return -1;
  }

  /** The number of line feeds in {@code [from, to)}, or -1 if a carriage return is there too. */
  public static int countIfNoReturns(byte[] bytes, int from, int to) {
    int count = 0;
    long returns = 0;
    int at = from;
    for (; at <= to - Long.BYTES; at += Long.BYTES) {
      long word = (long) WORDS.get(bytes, at);
      count += Long.bitCount(marks(word, ALL_LINE_FEEDS));
      returns |= marks(word, ALL_RETURNS);
    }
    for (; at < to; at++) {
      count += bytes[at] == '\n' ? 1 : 0;
      returns |= bytes[at] == '\r' ? 1 : 0;
    }
    return returns == 0 ? count : -1;
  }

  /** The top bit of each byte in which two words are equal. */
  private static long marks(long word, long sought) {
    long zeroWhereEqual = word ^ sought;
    return ~(((zeroWhereEqual & LOW_BITS) + LOW_BITS) | zeroWhereEqual | LOW_BITS);
  }
}
