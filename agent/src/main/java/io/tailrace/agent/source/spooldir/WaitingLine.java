package io.tailrace.agent.source.spooldir;

import io.tailrace.agent.host.Clock;
import io.tailrace.agent.source.spooldir.SpoolFolder.Waiting;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.topology.component.SpoolDirSourceType;
import io.tailrace.topology.component.SpoolDirSourceType.Order;
import io.tailrace.topology.setting.Settings;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Puts the files of a scan in order, and holds back those that may still be written to. */
final class WaitingLine {
  private record Sighting(Stamp stamp, long sinceTick) {}

  private final Clock clock;
  private final Order order;
  private final long settleMillis;
  private final Deque<Waiting> line = new ArrayDeque<>();
  private Map<Path, Sighting> young = Map.of();
  private long bytes;
  private long latecomerBytes;

  WaitingLine(Settings settings, Clock clock) {
    this.clock = clock;
    order = settings.get(SpoolDirSourceType.ORDER);
    settleMillis = settings.get(SpoolDirSourceType.SETTLE_TIME).toMillis();
  }

  /** Files that were begun go first. */
  void refill(List<Waiting> found, Set<Path> begun) {
    List<Waiting> settled = new ArrayList<>();
    Map<Path, Sighting> stillYoung = new HashMap<>();
    for (Waiting file : found) {
      if (clock.epochMillis() - file.stamp().modifiedMillis() >= settleMillis
          || hasRested(file, stillYoung)) {
        settled.add(file);
      }
    }
    young = stillYoung;
    bytes = sizeOf(found);
    latecomerBytes = 0;
    if (order == Order.RANDOM) {
      Collections.shuffle(settled);
    } else {
      Comparator<Waiting> oldest = Comparator.comparingLong(file -> file.stamp().modifiedMillis());
      settled.sort(
          (order == Order.OLDEST ? oldest : oldest.reversed())
              .thenComparing(file -> file.path().getFileName()));
    }
    settled.sort(Comparator.comparing(file -> !begun.contains(file.path())));
    line.clear();
    line.addAll(settled);
  }

  /** Counts the files that have come since the last refill, but gives them no place yet. */
  void recount(List<Waiting> found) {
    latecomerBytes = Math.max(0, sizeOf(found) - bytes);
  }

  /** Whether a new scan could change which file is next. */
  boolean wantsScan() {
    return line.isEmpty() || order == Order.YOUNGEST;
  }

  boolean isEmpty() {
    return line.isEmpty();
  }

  Waiting next() {
    bytes -= line.element().stamp().size();
    return line.remove();
  }

  /** Of the files that wait, or are still settling. */
  long bytes() {
    return bytes + latecomerBytes;
  }

  private static long sizeOf(List<Waiting> files) {
    return files.stream().mapToLong(file -> file.stamp().size()).sum();
  }

  /** A file's own time may be in the future, so it also counts how long it was seen unchanged. */
  private boolean hasRested(Waiting file, Map<Path, Sighting> seen) {
    Sighting before = young.get(file.path());
    long since =
        before != null && before.stamp().equals(file.stamp())
            ? before.sinceTick()
            : clock.tickMillis();
    seen.put(file.path(), new Sighting(file.stamp(), since));
    return clock.tickMillis() - since >= settleMillis;
  }
}
