package io.tailrace.agent.sink.hdfs.format;

import io.tailrace.agent.batch.Events;
import java.io.IOException;

/** Turns events into the bytes of one file. */
public interface Encoder {
  /** Takes the events {@code [from, to)}. */
  void write(Events events, int from, int to) throws IOException;

  /** Writes out all that it holds, so that a file which ends here is valid. */
  void endBlock() throws IOException;

  /** Writes the end of the file. */
  default void end() throws IOException {
    endBlock();
  }
}
