package io.tailrace.agent.supervision;

import java.io.IOException;

/** Work that one thread does in small steps. */
public interface Task extends AutoCloseable {
  /**
   * Does a bounded piece of work.
   *
   * @return how many milliseconds may pass before the next call, unless the thread is woken
   */
  long poll() throws IOException;

  /** Works towards a clean stop, in place of {@link #poll}, until it returns true. */
  boolean finish() throws IOException;

  @Override
  void close();

  /** Starts a task, again after each failure. */
  @FunctionalInterface
  interface Starter {
    Task start() throws IOException;
  }
}
