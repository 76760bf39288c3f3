package io.tailrace.cli.local;

import com.google.common.util.concurrent.Uninterruptibles;
import java.util.concurrent.CountDownLatch;

/** Runs a task if SIGTERM or Ctrl-C arrives before {@link #close}. */
public final class OnSignal implements AutoCloseable {
  private final Thread hook;

  public OnSignal(Runnable task) {
    hook = new Thread(task, "on-signal");
    Runtime.getRuntime().addShutdownHook(hook);
  }

  /** After a signal this never returns, so failures that the task causes are not reported. */
  @Override
  public void close() {
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException shuttingDown) {
      awaitExit();
    }
  }

  /** Blocks until the JVM has ended. */
  public void awaitExit() {
    Uninterruptibles.awaitUninterruptibly(new CountDownLatch(1));
  }
}
