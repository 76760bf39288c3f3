package io.tailrace.topology.read;

/** A mistake after which the rest of a file cannot be read. */
public final class UnreadableException extends RuntimeException {
  private final int line;

  public UnreadableException(int line, String message) {
    super(message);
    this.line = line;
  }

  int line() {
    return line;
  }
}
