package io.tailrace.cli.client;

import io.tailrace.console.CommandException;

/** No controller that leads gave an answer. */
public final class UnreachableException extends CommandException {
  UnreachableException(String message, Throwable cause) {
    super(message, cause);
  }
}
