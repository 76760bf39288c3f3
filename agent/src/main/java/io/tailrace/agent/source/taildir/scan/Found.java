package io.tailrace.agent.source.taildir.scan;

import io.tailrace.agent.source.taildir.file.Stamp;
import java.nio.file.Path;

/**
 * A regular file that a scan came across.
 *
 * @param path its real path
 * @param name the path that a pattern selects: its own if it is {@code SELECTED}, its original's if
 *     it is a {@code DESCENDANT}, else empty
 */
public record Found(Path path, Stamp stamp, Reason reason, String name) {
  /** Why the scan took note of a file. */
  public enum Reason {
    SELECTED,
    /** Its name is a rotated form of one that a pattern selects. */
    DESCENDANT,
    /** Its name is like that of a known log. */
    RELATIVE,
    /** It lies where a missing log was sought. */
    BYSTANDER
  }

  public boolean isSelected() {
    return reason == Reason.SELECTED;
  }
}
