package io.tailrace.agent.source.tcp;

import java.nio.ByteBuffer;

/** One connection's side of a protocol: it turns bytes into {@link Arrivals}, and answers. */
public interface Client {
  void read(ByteBuffer chunk);

  /** The client sends no more. */
  void end();

  /** What it holds of a message that is not yet whole. */
  int unfinishedBytes();

  /** Gets rid of nearly all of those bytes, because memory is short. */
  void shed();

  /** Whether to pass it more bytes now. */
  default boolean wantsInput() {
    return true;
  }

  /**
   * Sends what it owes for the events so far, which are stored. Returns whether nothing is left.
   */
  default boolean reply() {
    return true;
  }

  /** Whether it is worth ending the turn to answer it, so that it works while others are read. */
  default boolean isWorthAnswering() {
    return false;
  }

  /** Whether the protocol is over, though the client may still send. */
  default boolean isDone() {
    return false;
  }
}
