package io.tailrace.agent.storage;

import java.io.IOException;
import java.nio.file.Path;

/** State that a later version wrote. It is left untouched. */
public final class NewerStateException extends IOException {
  public NewerStateException(Path file, int version, int known) {
    super(
        "%s has format %d, but this agent reads only up to %d: run the newer Tailrace that wrote it"
            .formatted(file, version, known));
  }
}
