package io.tailrace.agent.sink.hdfs;

import io.tailrace.agent.host.Clock;

/** Times a step that is due a while after work arrives, and later where the step proves slow. */
final class Pace {
  /** With hundreds of open files, the step still takes at most about a fifth of the time. */
  private static final int REST_FACTOR = 4;

  private static final long MAX_DELAY_MILLIS = 30_000;

  private final Clock clock;
  private final long leastDelayMillis;
  private long delayMillis;
  private boolean waiting;
  private long waitingSince;

  Pace(Clock clock, long leastDelayMillis) {
    this.clock = clock;
    this.leastDelayMillis = leastDelayMillis;
    this.delayMillis = leastDelayMillis;
  }

  void workArrived() {
    if (!waiting) {
      waiting = true;
      waitingSince = clock.tickMillis();
    }
  }

  long millisLeft() {
    return waiting ? delayMillis - (clock.tickMillis() - waitingSince) : Long.MAX_VALUE;
  }

  void done(long startedAt) {
    long rest = REST_FACTOR * (clock.tickMillis() - startedAt);
    // At most double, so that one stall does not slow what follows it.
    delayMillis =
        Math.min(Math.max(rest, leastDelayMillis), Math.min(2 * delayMillis, MAX_DELAY_MILLIS));
    waiting = false;
  }
}
