package io.tailrace.agent.host;

import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** Threads, behind an interface so that a simulation can choose who runs next. */
public interface Scheduler extends Executor {
  /** What a worker's step returns to end the worker. */
  long END = -1;

  /** Runs a task that may block, beside everything else. */
  @Override
  void execute(Runnable task);

  Worker newWorker(String name);

  /** Lets the workers run until a condition holds; false if the time ran out first. */
  boolean await(BooleanSupplier condition, long timeoutMillis);

  /** One thread's worth of execution. */
  interface Worker {
    /** Calls {@code step} again and again, pausing for as many milliseconds as it returns. */
    void start(LongSupplier step);

    /** Ends the current or the next pause. */
    void wake();

    /** Breaks into a blocking call. */
    void interrupt();
  }
}
