package io.tailrace.agent.source;

import java.io.IOException;

/**
 * Brings events into a journal. One thread makes it, polls it and closes it.
 *
 * <p>After any exception but a {@code JournalException}, it is closed and a new one is made.
 */
public interface Source extends AutoCloseable {
  /**
   * Does a bounded piece of work, a few batches at most, and syncs what it appended.
   *
   * @return how many milliseconds may pass before the next call, unless the source is woken
   */
  long poll() throws IOException;

  /**
   * Called after {@link #poll} threw a {@code JournalException}: what was appended since the last
   * sync is gone, and the source goes back to the journal's progress. It is not closed, so that it
   * can keep what it could not open again, such as a deleted file.
   */
  void rewind() throws IOException;

  @Override
  void close();
}
