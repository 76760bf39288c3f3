package io.tailrace.controller.rollout;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** How long each of some conditions has held. One that a round leaves out starts afresh. */
final class Timers {
  private Map<List<String>, Long> earlier = new HashMap<>();
  private Map<List<String>, Long> current = new HashMap<>();

  void nextRound() {
    earlier = current;
    current = new HashMap<>();
  }

  /** Notes that the condition holds in this round. */
  boolean hasHeldFor(Duration limit, String... condition) {
    List<String> key = List.of(condition);
    long now = System.nanoTime();
    long since = earlier.getOrDefault(key, now);
    current.put(key, since);
    return now - since >= limit.toNanos();
  }

  /** Keeps a timer running through this round, without starting one. */
  void keep(String... condition) {
    List<String> key = List.of(condition);
    if (earlier.containsKey(key)) {
      current.put(key, earlier.get(key));
    }
  }
}
