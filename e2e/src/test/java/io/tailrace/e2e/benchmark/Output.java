package io.tailrace.e2e.benchmark;

import io.tailrace.e2e.rig.Patience;
import java.io.IOException;
import java.time.Duration;

/** Where a shipper's lines end up. */
public interface Output {
  /** Cheap enough to ask many times a second. */
  long bytes() throws IOException;

  /** Once its writers have stopped. */
  Fingerprint readAndDelete() throws IOException;

  default void awaitBytes(long least, Duration pollInterval) {
    Patience.await(least + " stored bytes")
        .atMost(Duration.ofMinutes(15))
        .pollInterval(pollInterval)
        .until(this::bytes, stored -> stored >= least);
  }
}
