package io.tailrace.agent.source;

import io.tailrace.proto.audit.Wait;
import java.io.IOException;
import java.util.List;

/**
 * Brings events into a journal. One thread makes it, polls it and closes it.
 *
 * <p>After any exception but a {@code JournalException}, it is closed and a new one is made.
 */
public interface Source extends AutoCloseable {
  /** A longer line or message is split into several events. */
  int MAX_LINE_BYTES = 1 << 20;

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

  /**
   * For audits, after a poll: the tick before which all that was written, or received, has been
   * appended. It must never be later than the truth.
   *
   * @param polledAt when that poll began
   */
  default long caughtUpTo(long polledAt) {
    return polledAt;
  }

  /** An audit waits for {@link #caughtUpTo}, so the next poll should look for new input. */
  default void hurry() {}

  /** What {@link #caughtUpTo} waits for: files, bytes and causes. */
  default List<Wait> unread() {
    return List.of();
  }

  /** The addresses of the plain Flume senders that have come since the last call. */
  default List<String> takeOutsiders() {
    return List.of();
  }

  @Override
  void close();
}
