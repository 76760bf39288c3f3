package io.tailrace.agent.journal;

import java.io.IOException;

/** A write or sync failed, and the journal has gone back to its last sync. */
public final class JournalException extends IOException {
  public JournalException(String message, Throwable cause) {
    super(message, cause);
  }
}
