package io.tailrace.cli.client;

import io.tailrace.console.CommandException;

/** Another rollout of the topology is under way. */
public final class BusyException extends CommandException {
  BusyException(String message, Throwable cause) {
    super(message, cause);
  }
}
