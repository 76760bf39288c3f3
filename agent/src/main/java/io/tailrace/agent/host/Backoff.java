package io.tailrace.agent.host;

/** Spaces out the attempts at something that keeps failing. */
public final class Backoff {
  private static final long FIRST_MILLIS = 100;
  private static final long LONGEST_MILLIS = 5_000;

  private final Host host;
  private long ceilingMillis = FIRST_MILLIS;
  private long nextAttempt;

  public Backoff(Host host) {
    this.host = host;
    reset();
  }

  public void failed() {
    // At random, so that the senders of one collector do not all come back at once.
    long delay = ceilingMillis / 2 + host.random().nextLong(ceilingMillis / 2);
    nextAttempt = host.clock().tickMillis() + delay;
    ceilingMillis = Math.min(LONGEST_MILLIS, ceilingMillis * 2);
  }

  public void reset() {
    ceilingMillis = FIRST_MILLIS;
    nextAttempt = host.clock().tickMillis();
  }

  /** Zero once the next attempt is due. */
  public long remainingMillis() {
    return Math.max(0, nextAttempt - host.clock().tickMillis());
  }
}
