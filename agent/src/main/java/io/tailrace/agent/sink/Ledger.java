package io.tailrace.agent.sink;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import java.io.IOException;

/**
 * A sink's side of its channel's checkpoint. Events count in the order in which they were written,
 * and a count may end inside a batch, also the one that is being written.
 */
public interface Ledger {
  /**
   * Atomically and durably moves the cursor past the next {@code events}, and stores the sink's
   * state. With no events it only notes the state, such as the name of a file about to be made.
   *
   * @param state what recovery needs if the sink gets no further; empty if nothing
   */
  void commit(long events, ByteString state) throws IOException;

  /**
   * Moves the cursor past the next {@code events}, durably soon: a crash may hand them out again.
   */
  void acknowledge(long events);

  /**
   * Sends events that this sink can never take to the dead-letter folder. This takes effect with
   * the next {@link #commit} of any events, which must count these too.
   */
  void setAside(Batch events, String cause);
}
