package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.Tracker.Outcome;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.scan.Watcher;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Notices writes between scans, and decides when the next scan is due. */
final class Lookout implements AutoCloseable {
  /** Asking this many files for their size costs less than hearing of a busy program's writes. */
  private static final int MOST_POLLED = 64;

  static final long POLL_MILLIS = 25;
  private static final long BUSY_MILLIS = 500;
  private static final long LEAST_GAP_MILLIS = 50;
  private static final long UNWATCHED_MILLIS = 200;
  private static final long WATCHED_MILLIS = 1_000;
  private static final long MOST_MILLIS = 30_000;
  private static final long LEAST_MILLIS_PER_NAME = 4;
  private static final long MOST_MILLIS_PER_NAME = 16;
  private static final long NAMES_PER_GAP_MILLI = 20;

  private final Watcher watcher;
  private final OpenLogs open;
  private final List<Log> polled = new ArrayList<>();
  private final Map<Path, Log> watched = new HashMap<>();
  private Set<Path> folders = Set.of();
  private Set<Path> unread = Set.of();
  private boolean many;
  private boolean holdsDeleted;

  /** Whether a few files are written to so often that they are polled, and not watched. */
  private boolean busy;

  private long millisPerName = LEAST_MILLIS_PER_NAME;
  private long busyUntil = Long.MIN_VALUE;
  private long earliestScan = Long.MIN_VALUE;
  private long nextScan = Long.MIN_VALUE;

  Lookout(Disk disk, OpenLogs open, Runnable wake) {
    this.watcher = new Watcher(disk, wake);
    this.open = open;
  }

  boolean isScanDue(long now) {
    return now >= nextScan;
  }

  void hastenScan() {
    nextScan = earliestScan;
  }

  /**
   * Scans are spaced by their size, so that they take a small share of the time at any size, and
   * further while they find nothing to read.
   */
  void scanned(Outcome scan, Collection<Log> logs, boolean foundUnread, long now) {
    List<Log> growing = logs.stream().filter(log -> log.canGrow() && log.headers != null).toList();
    many = growing.size() > MOST_POLLED;
    holdsDeleted = growing.stream().anyMatch(log -> log.deleted);
    folders = scan.folders();
    polled.clear();
    watched.clear();
    for (Log log : growing) {
      if (many && !log.deleted) {
        watched.put(log.path(), log);
      } else if (polled.size() < MOST_POLLED) {
        polled.add(log);
      }
    }
    unread = scan.unread();
    boolean newWatch = watcher.watch(folders, many || !busy);
    millisPerName =
        foundUnread ? LEAST_MILLIS_PER_NAME : Math.min(MOST_MILLIS_PER_NAME, 2 * millisPerName);
    long gap = Math.max(LEAST_GAP_MILLIS, scan.size() / NAMES_PER_GAP_MILLI);
    long interval =
        watcher.isComplete() && !scan.unsettled()
            ? Math.min(MOST_MILLIS, Math.max(WATCHED_MILLIS, scan.size() * millisPerName))
            : Math.max(UNWATCHED_MILLIS, 4 * gap);
    earliestScan = now + gap;
    nextScan = newWatch ? earliestScan : now + interval;
  }

  /** Names the logs that seem to have been written to. */
  void look(Consumer<Log> written, long now) {
    boolean changed =
        watcher.drain(
            path -> {
              Log log = watched.get(path);
              if (log != null) {
                written.accept(log);
              } else if (unread.contains(path)) {
                hastenScan();
              }
            });
    if (changed) {
      hastenScan();
    }
    if (now >= busyUntil) {
      setBusy(false);
    }
    // After the drain, so that no write falls between its hint and this look.
    List<Log> grown = polled.stream().filter(open::mayHaveChanged).toList();
    grown.forEach(written);
    if (!grown.isEmpty() && !many) {
      setBusy(now < busyUntil);
      busyUntil = now + BUSY_MILLIS;
    }
  }

  /** When to look again, unless a hint comes first. */
  long nextLook(long now) {
    return busy || holdsDeleted || !watcher.isComplete() ? now + POLL_MILLIS : nextScan;
  }

  private void setBusy(boolean isBusy) {
    if (isBusy != busy) {
      busy = isBusy;
      if (watcher.watch(folders, many || !busy)) {
        hastenScan();
      }
    }
  }

  @Override
  public void close() {
    watcher.close();
  }
}
