package io.tailrace.agent.simulation;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A folder's entries. Until it is synced, a power cut keeps or undoes each change on its own. */
final class VolatileFolder<T> {
  private final Map<String, T> entries = new TreeMap<>();
  private final Map<String, T> durable = new TreeMap<>();
  private final List<Map<String, T>> unsynced = new ArrayList<>();

  Map<String, T> entries() {
    return entries;
  }

  /**
   * One atomic change.
   *
   * @param removed null for none
   * @param added null for none
   */
  void change(String removed, String added, T entry) {
    Map<String, T> change = new HashMap<>();
    if (removed != null) {
      change.put(removed, null);
    }
    if (added != null) {
      change.put(added, entry);
    }
    apply(change, entries);
    unsynced.add(change);
  }

  void sync() {
    unsynced.forEach(change -> apply(change, durable));
    unsynced.clear();
  }

  void cutPower(World world) {
    double loss = world.pick(List.of(1.0, 0.5));
    unsynced.removeIf(change -> world.chance(loss));
    sync();
    entries.clear();
    entries.putAll(durable);
  }

  private static <T> void apply(Map<String, T> change, Map<String, T> target) {
    change.forEach((name, entry) -> target.compute(name, (same, old) -> entry));
  }
}
