package io.tailrace.agent.sink.hdfs.format;

import io.tailrace.agent.batch.Run;

/** When events happened: at their {@code timestamp} header, or else when they were first read. */
public final class EventTime {
  private static final String HEADER = "timestamp";
  private static final long NONE = -1;
  private static final long YEAR_10000_MILLIS = 253_402_300_800_000L;

  private EventTime() {}

  public static long of(Run run) {
    long stated = stated(run);
    return stated == NONE ? run.timeMillis() : stated;
  }

  /** Whether there is a header, and it is no time in epoch milliseconds. */
  public static boolean isMalformed(Run run) {
    return run.headers().containsKey(HEADER) && stated(run) == NONE;
  }

  private static long stated(Run run) {
    String header = run.headers().get(HEADER);
    if (header == null) {
      return NONE;
    }
    try {
      long millis = Long.parseLong(header.strip());
      return millis >= 0 && millis < YEAR_10000_MILLIS ? millis : NONE;
    } catch (NumberFormatException e) {
      return NONE;
    }
  }
}
