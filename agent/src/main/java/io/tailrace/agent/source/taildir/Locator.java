package io.tailrace.agent.source.taildir;

import io.tailrace.agent.host.Clock;
import io.tailrace.agent.source.taildir.file.Content;
import io.tailrace.agent.source.taildir.file.Descriptors;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.Marks;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.agent.source.taildir.scan.Found;
import io.tailrace.agent.source.taildir.scan.Found.Reason;
import io.tailrace.agent.source.taildir.scan.Scan;
import io.tailrace.proto.taildir.LogRecord.Doubt;
import io.tailrace.proto.taildir.LogRecord.Role;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds each known log by its inode in one scan, and checks that the file still holds it. */
final class Locator {
  private final Disk disk;
  private final Catalog catalog;
  private final OpenLogs open;
  private final Fates fates;
  private final Troubles troubles;
  private final Clock clock;
  private final Scan scan;
  private final Set<String> claimed = new HashSet<>();
  private final List<Log> missing = new ArrayList<>();

  private final Set<Path> searchAround = new HashSet<>();
  private Doubt vanished = Doubt.VANISHED;
  private @Nullable Map<String, Path> descriptors;
  private boolean raced;

  Locator(
      Disk disk,
      Catalog catalog,
      OpenLogs open,
      Fates fates,
      Troubles troubles,
      Clock clock,
      Scan scan) {
    this.disk = disk;
    this.catalog = catalog;
    this.open = open;
    this.fates = fates;
    this.troubles = troubles;
    this.clock = clock;
    this.scan = scan;
  }

  /**
   * Returns the files in which no log was found.
   *
   * @param known says whether a known log has, or had, a file name
   */
  List<Found> locateAll(boolean starting, Predicate<String> known) {
    vanished = starting ? Doubt.VANISHED_WHILE_STOPPED : Doubt.VANISHED;
    for (Log log : List.copyOf(catalog.logs())) {
      if (!log.isLost() && !locate(log)) {
        missing.add(log);
        if (log.isFollowed() && !log.deleted) {
          searchAround.add(log.path().getParent());
        }
      }
    }
    searchAround.forEach(folder -> scan.addRelativesBelow(folder, known));
    searchAround.forEach(folder -> scan.addBystanders(folder, known));
    missing.removeIf(this::locate);
    renumberUnchanged();
    missing.forEach(this::giveUp);
    return unclaimed();
  }

  /** Whether files moved while they were looked at, so that another scan is due. */
  boolean raced() {
    return raced;
  }

  /** Returns false if the log's file is not to be found. */
  private boolean locate(Log log) {
    String id = log.stamp.id();
    try {
      Found found = find(log);
      if (found == null || claimed.contains(id) || !canBeIn(log, found)) {
        return false;
      }
      if (log.canGrow() ? confirmGrowing(log, found) : confirmFixed(log, found)) {
        claimed.add(id);
      }
    } catch (NoSuchFileException e) {
      raced = true;
      claimed.add(id);
    } catch (IOException e) {
      claimed.add(id);
      if (log.headers != null) {
        troubles.report(log.path(), e);
      }
    }
    return true;
  }

  private @Nullable Found find(Log log) throws IOException {
    Found found = scan.files().get(log.stamp.id());
    if (found == null && !log.deleted) {
      found = foundAt(log, log.path());
    }
    if (found == null && !log.deleted && open.isOpen(log)) {
      descriptors = descriptors == null ? Descriptors.paths(disk) : descriptors;
      found = foundAt(log, descriptors.getOrDefault(log.stamp.id(), log.path()));
    }
    return found;
  }

  private @Nullable Found foundAt(Log log, Path path) throws IOException {
    Stamp stamp = Stamp.ifAt(disk, path, log.stamp.id());
    return stamp == null ? null : new Found(path, stamp, Reason.BYSTANDER, "");
  }

  /** Any file that reuses its inode would pass for a log that was empty. */
  private boolean canBeIn(Log log, Found found) {
    return log.length() > 0
        || open.isOpen(log)
        || (found.path().equals(log.path()) && !log.isRotated())
        || found.stamp().equals(log.stamp)
        || (found.reason() == Reason.BYSTANDER
            && !Objects.equals(found.path().getParent(), log.path().getParent())
            && log.isRotatedName(PathText.of(found.path())));
  }

  private boolean confirmGrowing(Log log, Found found) throws IOException {
    boolean moved = !found.path().equals(log.path());
    if (moved || log.suspect || !found.stamp().equals(log.stamp)) {
      boolean sameFile = open.isOpen(log) || !moved;
      // Text can be written into padding with no change to the stamp.
      log.suspect = log.stamp.size() > log.length();
      if (!observe(log, found.path())) {
        if (sameFile && log.length() == 0) {
          fates.forget(log);
        } else {
          searchAround.add(log.path().getParent());
          fates.lose(log, sameFile ? Doubt.TRUNCATED : vanished);
        }
        return false;
      }
    }
    if (moved && log.isLive()) {
      log.renamed = true;
    }
    fates.place(log, found);
    return true;
  }

  private boolean observe(Log log, Path path) throws IOException {
    try {
      open.open(log, path);
      return open.observe(log);
    } catch (IOException e) {
      // A file server may have dropped the handle; a new one can work.
      log.suspect = true;
      open.close(log);
      throw e;
    }
  }

  /** For archives, and for files that are not read. If they change, they are judged afresh. */
  private boolean confirmFixed(Log log, Found found) throws IOException {
    boolean ignoredText = log.record().getRole() == Role.IGNORED && !log.isCompressed();
    boolean wanted =
        found.isSelected()
            && !log.isFollowed()
            && !log.isCompressed()
            && (ignoredText || PathText.of(found.path()).equals(log.family()));
    if (!wanted && (found.stamp().equals(log.stamp) || (ignoredText && hasGrown(log, found)))) {
      fates.place(log, found);
      if (log.unreadBytes() == 0) {
        open.close(log);
      } else {
        open.open(log);
      }
      return true;
    }
    if (log.isFollowed()) {
      searchAround.add(log.path().getParent());
      fates.lose(log, vanished);
    } else if (wanted || (found.path().equals(log.path()) && !log.isCompressed())) {
      fates.forget(log);
    } else {
      fates.lose(log, Doubt.NONE);
    }
    return false;
  }

  private boolean hasGrown(Log log, Found found) throws IOException {
    try (Content content = Content.open(disk, found.path(), log.stamp.id(), false)) {
      if (!open.isIntact(log, content)) {
        return false;
      }
      if (log.head().getLength() < Marks.WINDOW_BYTES) {
        catalog.edit(log).setHead(Marks.head(content, 0));
      }
      catalog.advanced(log);
      log.end = Marks.before(content, content.length());
      log.stamp = found.stamp();
      return true;
    }
  }

  /** After a remount, archives need not be unpacked to be known again. */
  private void renumberUnchanged() {
    Map<Path, Found> byPath = new HashMap<>();
    if (!missing.isEmpty()) {
      unclaimed().forEach(found -> byPath.put(found.path(), found));
    }
    missing.removeIf(
        log -> {
          Found found = byPath.get(log.path());
          if (!log.isCompressed()
              || open.isOpen(log)
              || found == null
              || !found.stamp().hasSizeAndTimeOf(log.stamp)) {
            return false;
          }
          log.stamp = found.stamp();
          catalog.edit(log).setFileId(log.stamp.id());
          return claimed.add(log.stamp.id());
        });
  }

  private void giveUp(Log log) {
    if (!open.isOpen(log)) {
      fates.lose(log, vanished);
      return;
    }
    if (!log.deleted) {
      fates.delete(log);
    }
    boolean readable;
    try {
      readable = open.observe(log);
    } catch (IOException e) {
      readable = false;
    }
    if (!readable || open.holdsTooManyDeleted()) {
      fates.lose(log, Doubt.NONE);
    } else if (log.unreadBytes() == 0 && clock.tickMillis() - log.changedAt >= Log.LINGER_MILLIS) {
      fates.finish(log);
    }
  }

  private List<Found> unclaimed() {
    return scan.files().values().stream()
        .filter(found -> !claimed.contains(found.stamp().id()))
        .toList();
  }
}
