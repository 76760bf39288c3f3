package io.tailrace.agent.sink.hdfs.store;

import java.io.IOException;

/** One path cannot be made, however long the sink waits, though others in its store can. */
public final class UnusablePathException extends IOException {
  public UnusablePathException(String message) {
    super(message);
  }

  static UnusablePathException fileInTheWay(Object file) {
    return new UnusablePathException(file + " is a file, where a folder is needed");
  }
}
