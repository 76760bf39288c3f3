package io.tailrace.agent.testing;

import io.tailrace.agent.host.Clock;
import java.time.Duration;

/** The real clock, whose timeouts a test can push forward or hold. */
public final class TestingClock implements Clock {
  private long offsetMillis;
  private boolean paused;

  public synchronized void skip(Duration time) {
    offsetMillis += time.toMillis();
  }

  /** From now on only {@link #skip} moves it. */
  public synchronized void pause() {
    offsetMillis = tickMillis();
    paused = true;
  }

  public synchronized void resume() {
    offsetMillis = tickMillis() - SYSTEM.tickMillis();
    paused = false;
  }

  @Override
  public long epochMillis() {
    return SYSTEM.epochMillis();
  }

  @Override
  public synchronized long tickMillis() {
    return offsetMillis + (paused ? 0 : SYSTEM.tickMillis());
  }
}
