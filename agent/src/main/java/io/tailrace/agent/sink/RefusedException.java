package io.tailrace.agent.sink;

import java.io.IOException;

/** The receiver said that it took none of the batches that are still unacknowledged. */
public final class RefusedException extends IOException {
  public RefusedException(String message) {
    super(message);
  }
}
