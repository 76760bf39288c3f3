package io.tailrace.agent.source.taildir;

import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.policy.PolicyException;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.scan.Found;
import io.tailrace.agent.source.taildir.scan.Found.Reason;
import io.tailrace.agent.source.taildir.scan.Scan;
import io.tailrace.agent.source.taildir.text.TextFormat;
import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.proto.taildir.Cursor;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.zip.ZipException;

/**
 * Brings the catalog into line with the disk. Known logs are sought by inode ({@link Locator}) and
 * then by content ({@link Heirs}); only a file that is left over can be new ({@link Newcomers}).
 */
final class Tracker {
  private static final int MOST_PASSES = 3;

  /** Originals come before the files that may be copies of them, and long copies before short. */
  private static final Comparator<Candidate> ORIGINALS_FIRST =
      Comparator.<Candidate>comparingInt(file -> file.derivation)
          .thenComparingLong(file -> -file.found.stamp().size())
          .thenComparing(file -> file.location);

  private final Disk disk;
  private final Catalog catalog;
  private final OpenLogs open;
  private final Rules rules;
  private final Troubles troubles;
  private final Health health;
  private final Clock clock;
  private final Fates fates;
  private final Unreadables unreadables;
  private final Newcomers newcomers;
  private final UnfinishedArchives unfinished = new UnfinishedArchives();
  private boolean starting = true;
  private boolean raced;

  /**
   * What a scan means for the time until the next.
   *
   * @param folders those to watch
   * @param unread selected files that are not read, and would be judged again if they grew
   * @param size how many names and logs it had to look at
   * @param unsettled whether the next scan should come soon
   */
  record Outcome(Set<Path> folders, Set<Path> unread, int size, boolean unsettled) {}

  Tracker(
      Disk disk,
      Catalog catalog,
      OpenLogs open,
      Rules rules,
      TextFormat format,
      Troubles troubles,
      Health health,
      Clock clock) {
    this.disk = disk;
    this.catalog = catalog;
    this.open = open;
    this.rules = rules;
    this.troubles = troubles;
    this.health = health;
    this.clock = clock;
    fates = new Fates(catalog, open, rules, health, clock);
    unreadables = new Unreadables(health);
    newcomers = new Newcomers(catalog, open, rules, format, health, clock);
    for (Log log : catalog.logs()) {
      log.headers = log.isFollowed() ? rules.headersFor(log.record().getName()) : null;
      log.changedAt = clock.tickMillis();
    }
  }

  /** Says where to begin in some of the files that the first scan will find, by their ids. */
  void inherit(Map<String, Cursor> cursors) {
    newcomers.inherit(cursors);
  }

  /** Must not be called while anything is unsynced: it closes deleted files that have been read. */
  Outcome update() {
    Scan scan = reconcile();
    // A log may have led to a folder that holds further generations.
    for (int pass = 1; pass < MOST_PASSES && !scan.folders().containsAll(foldersInUse()); pass++) {
      scan = reconcile();
    }
    catalog.setSource(rules.record);
    if (!raced && !unfinished.exist()) {
      catalog.logs().forEach(log -> log.vacated = log.isLost() || log.deleted);
    }
    if (!unfinished.exist()) {
      fates.settleOrphans();
    }
    if (!raced && scan.failures().isEmpty()) {
      unreadables.scanEnded(catalog.logs());
    }
    fates.prune();
    scan.failures().forEach(troubles::report);
    troubles.scanEnded();
    newcomers.scanEnded(raced || unfinished.exist() || troubles.exist());
    starting = false;
    if (scan.idlePatterns().isEmpty()) {
      health.clear("patterns");
    } else {
      health.notice(
          "patterns",
          Cause.NO_FILE,
          "no file matches " + String.join(", ", scan.idlePatterns()) + " yet");
    }
    int present = (int) catalog.logs().stream().filter(log -> !log.isLost()).count();
    int size = Math.max(scan.size(), present);
    return new Outcome(scan.folders(), unreadFiles(scan), size, raced || unfinished.exist());
  }

  private Scan reconcile() {
    Scan scan = new Scan(disk, rules.selection);
    Set<String> known = knownNames(scan);
    Set<Path> folders = foldersInUse();
    folders.addAll(scan.homes());
    folders.forEach(folder -> scan.addRelatives(folder, known::contains));
    if (starting) {
      scan.homes().forEach(folder -> scan.addRelativesBelow(folder, known::contains));
    }
    Locator locator = new Locator(disk, catalog, open, fates, troubles, clock, scan);
    List<Found> unknown = locator.locateAll(starting, known::contains);
    raced = locator.raced();
    unfinished.retain(unknown.stream().map(f -> f.stamp().id()).collect(Collectors.toSet()));
    if (!unknown.isEmpty() || catalog.logs().stream().anyMatch(Log::isOrphan)) {
      judge(unknown, scan);
    }
    return scan;
  }

  private void judge(List<Found> unknown, Scan scan) {
    long tick = clock.tickMillis();
    List<Candidate> files = new ArrayList<>();
    for (Found found : unknown) {
      if (unfinished.isReady(found.stamp(), tick)) {
        files.add(new Candidate(disk, found, unfinished.isAbandoned(found.stamp(), tick)));
      }
    }
    files.sort(ORIGINALS_FIRST);
    Kin kin = new Kin(catalog.logs(), scan);
    Heirs heirs = new Heirs(disk, catalog, fates, kin);
    heirs.findForOrphans(files);
    for (Candidate file : files) {
      try {
        boolean damaged = file.failure instanceof ZipException;
        if (!file.adopted
            && (file.found.reason() != Reason.BYSTANDER || file.inReserve)
            && (file.failure == null || damaged)) {
          file.failure = null;
          newcomers.admit(file, kin, heirs);
        }
      } catch (IOException e) {
        file.failure = e;
      }
      noteFailure(file, tick);
    }
  }

  private void noteFailure(Candidate file, long tick) {
    IOException failure = file.failure;
    if (failure instanceof EOFException) {
      unfinished.add(file.found.stamp(), tick);
    } else if (failure instanceof NoSuchFileException) {
      raced = true;
    } else if (failure != null && file.found.isSelected()) {
      troubles.report(file.found.path(), failure);
      unreadables.add(file);
    } else if (failure instanceof PolicyException refusal) {
      if (file.found.reason() != Reason.BYSTANDER) {
        troubles.reportRelative(refusal);
      }
    } else if (file.isCutShort()) {
      health.gap(file.location + " is an archive that stops short; whatever followed is lost");
    }
  }

  private Set<Path> foldersInUse() {
    Set<Path> folders = new HashSet<>();
    for (Log log : catalog.logs()) {
      if (!log.isLost() || log.isOrphan()) {
        folders.add(log.path().getParent());
      }
    }
    return folders;
  }

  private Set<String> knownNames(Scan scan) {
    Set<String> names = new HashSet<>();
    for (Log log : catalog.logs()) {
      names.add(PathText.nameOf(log.family()));
      names.add(PathText.nameOf(log.location()));
    }
    if (starting) {
      scan.files().values().forEach(found -> names.add(PathText.nameOf(PathText.of(found.path()))));
    }
    return names;
  }

  private Set<Path> unreadFiles(Scan scan) {
    Set<Path> paths = new HashSet<>();
    scan.files().values().stream().filter(Found::isSelected).forEach(f -> paths.add(f.path()));
    catalog.logs().stream().filter(Log::canGrow).forEach(log -> paths.remove(log.path()));
    return paths;
  }
}
