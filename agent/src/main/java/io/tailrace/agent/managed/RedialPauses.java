package io.tailrace.agent.managed;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Pauses between attempts. They are random at every length, so that a fleet never dials as one. */
final class RedialPauses {
  static final Duration FIRST_LIMIT = Duration.ofMillis(500);
  static final Duration LAST_LIMIT = Duration.ofSeconds(5);

  private final RandomGenerator random;
  private long limitMillis = FIRST_LIMIT.toMillis();

  private long spreadMillis;

  RedialPauses(RandomGenerator random) {
    this.random = random;
  }

  /**
   * Makes every pause at least this wide, for a fleet that the usual ones would not spread enough.
   */
  void spreadOver(long millis) {
    spreadMillis = millis;
  }

  Duration next() {
    Duration pause = Duration.ofMillis(random.nextLong(Math.max(limitMillis, spreadMillis)));
    limitMillis = Math.min(2 * limitMillis, LAST_LIMIT.toMillis());
    return pause;
  }

  void reset() {
    limitMillis = FIRST_LIMIT.toMillis();
  }
}
