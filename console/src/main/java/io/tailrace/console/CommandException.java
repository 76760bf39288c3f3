package io.tailrace.console;

/** Ends a command with its message and exit code 1, and no stack trace. */
public class CommandException extends RuntimeException {
  public CommandException(String message) {
    super(message);
  }

  public CommandException(String message, Throwable cause) {
    super(message, cause);
  }
}
