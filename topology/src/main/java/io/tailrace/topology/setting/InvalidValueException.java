package io.tailrace.topology.setting;

/** A value that a setting cannot take. The message says why, and what would be right. */
public final class InvalidValueException extends RuntimeException {
  public InvalidValueException(String message) {
    super(message);
  }
}
