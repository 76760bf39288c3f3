package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.file.Stamp;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Archives that are still being written, so that they are not unpacked again at every scan. */
final class UnfinishedArchives {
  private static final long ABANDONED_MILLIS = 30_000;

  private final Map<String, Sighting> sightings = new HashMap<>();

  private record Sighting(Stamp stamp, long sinceTick, boolean unpacked) {}

  void add(Stamp stamp, long tick) {
    sightings.put(stamp.id(), new Sighting(stamp, tick, true));
  }

  /**
   * Whether a file is worth a look: not if it is still growing, nor if it was unpacked as it is.
   */
  boolean isReady(Stamp stamp, long tick) {
    Sighting last = sightings.get(stamp.id());
    if (last != null && !last.stamp().equals(stamp)) {
      sightings.put(stamp.id(), new Sighting(stamp, tick, false));
      return false;
    }
    return last == null || !last.unpacked() || isAbandoned(stamp, tick);
  }

  boolean isAbandoned(Stamp stamp, long tick) {
    Sighting last = sightings.get(stamp.id());
    return last != null && last.unpacked() && tick - last.sinceTick() >= ABANDONED_MILLIS;
  }

  void retain(Set<String> fileIds) {
    sightings.keySet().retainAll(fileIds);
  }

  boolean exist() {
    return !sightings.isEmpty();
  }
}
