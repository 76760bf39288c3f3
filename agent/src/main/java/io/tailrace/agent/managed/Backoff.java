package io.tailrace.agent.managed;

import java.time.Duration;
import java.util.random.RandomGenerator;

/** Pauses between attempts. They are random at every length, so that a fleet never dials as one. */
final class Backoff {
  static final Duration FIRST_LIMIT = Duration.ofMillis(500);
  static final Duration LAST_LIMIT = Duration.ofSeconds(5);

  private final RandomGenerator random;
  private long limitMillis = FIRST_LIMIT.toMillis();

  Backoff(RandomGenerator random) {
    this.random = random;
  }

  Duration next() {
    Duration pause = Duration.ofMillis(random.nextLong(limitMillis));
    limitMillis = Math.min(2 * limitMillis, LAST_LIMIT.toMillis());
    return pause;
  }

  void reset() {
    limitMillis = FIRST_LIMIT.toMillis();
  }
}
