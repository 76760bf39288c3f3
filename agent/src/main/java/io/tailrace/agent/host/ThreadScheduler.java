package io.tailrace.agent.host;

import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives every worker a thread of its own. */
public final class ThreadScheduler implements Scheduler {
  private static final Logger LOG = LoggerFactory.getLogger(ThreadScheduler.class);
  private static final long AWAIT_STEP_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final Executor background =
      Executors.newCachedThreadPool(task -> daemon("background", task));

  @Override
  public void execute(Runnable task) {
    background.execute(task);
  }

  @Override
  public Worker newWorker(String name) {
    return new ThreadWorker(name);
  }

  @Override
  public boolean await(BooleanSupplier condition, long timeoutMillis) {
    long deadline = Clock.SYSTEM.tickMillis() + timeoutMillis;
    while (!condition.getAsBoolean()) {
      if (Clock.SYSTEM.tickMillis() >= deadline) {
        return false;
      }
      LockSupport.parkNanos(AWAIT_STEP_NANOS);
    }
    return true;
  }

  private static Thread daemon(String name, Runnable task) {
    Thread thread = new Thread(task, name);
    thread.setDaemon(true);
    return thread;
  }

  private static final class ThreadWorker implements Worker {
    private final String name;
    // Not the thread's own park permit, which any lock inside a step could use up.
    private final Semaphore wakeUps = new Semaphore(0);
    private volatile @Nullable Thread thread;

    ThreadWorker(String name) {
      this.name = name;
    }

    @Override
    public void start(LongSupplier step) {
      Thread started = daemon(name, () -> run(step));
      // An agent without one of its workers would look alive and ship nothing.
      started.setUncaughtExceptionHandler(
          (dead, error) -> {
            LOG.error("{} cannot go on, so the agent exits", name, error);
            Runtime.getRuntime().halt(1);
          });
      thread = started;
      started.start();
    }

    @Override
    public void wake() {
      if (wakeUps.availablePermits() == 0) {
        wakeUps.release();
      }
    }

    @Override
    public void interrupt() {
      Thread running = thread;
      if (running != null) {
        running.interrupt();
      }
    }

    private void run(LongSupplier step) {
      for (long pause = step.getAsLong(); pause != END; pause = step.getAsLong()) {
        try {
          if (wakeUps.tryAcquire(pause, TimeUnit.MILLISECONDS)) {
            wakeUps.drainPermits();
          }
        } catch (InterruptedException e) {
          LOG.debug("{} was interrupted; its next step finds out why", name);
        }
      }
    }
  }
}
