package io.tailrace.topology;

import io.tailrace.topology.text.Printable;
import java.util.Locale;

/**
 * Something wrong in a user's file.
 *
 * @param line counted from 1; 0 if the problem is with the whole file
 */
public record Problem(String file, int line, Severity severity, String message) {
  /** Whether the file can still run. */
  public enum Severity {
    ERROR,
    WARNING
  }

  public Problem {
    message = Printable.of(message);
  }

  public boolean isError() {
    return severity == Severity.ERROR;
  }

  @Override
  public String toString() {
    String place = Printable.of(file) + (line > 0 ? ":" + line : "");
    return place + ": " + severity.name().toLowerCase(Locale.ROOT) + ": " + message;
  }
}
