package io.tailrace.e2e.rig;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** How long the tests wait for anything: far longer than it takes on a loaded machine. */
public final class Patience {
  public static final Duration LIMIT = Duration.ofSeconds(Long.getLong("patience", 90));

  private Patience() {}

  public static ConditionFactory await(String what) {
    return Awaitility.await(what)
        .atMost(LIMIT)
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(100));
  }
}
