package io.tailrace.agent.batch;

import java.io.IOException;

/** Bytes that are not a batch. Trying them again cannot help. */
public final class MalformedBatchException extends IOException {
  public MalformedBatchException(String message) {
    super(message);
  }

  public MalformedBatchException(String message, Throwable cause) {
    super(message, cause);
  }
}
