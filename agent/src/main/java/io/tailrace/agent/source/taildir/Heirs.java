package io.tailrace.agent.source.taildir;

import com.google.common.io.Files;
import io.tailrace.agent.source.taildir.Kin.Relative;
import io.tailrace.agent.source.taildir.file.Compression;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.Marks;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.agent.source.taildir.scan.Found;
import io.tailrace.agent.source.taildir.scan.Found.Reason;
import io.tailrace.agent.source.taildir.scan.Original;
import io.tailrace.proto.taildir.LogRecord.Doubt;
import io.tailrace.proto.taildir.LogRecord.Role;
import io.tailrace.proto.taildir.Mark;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds logs that have lost their file in other files: a copy, an archive, or the same file under a
 * new inode. Content alone proves little, since logs share banners, so a name or place must speak
 * for the file too. It serves one scan.
 */
final class Heirs {
  /** How many logs a file is compared with for no better reason than shared bytes. */
  private static final int MOST_ALIKE = 64;

  private static final int LONGEST_BANNER_BYTES = 64 << 10;

  private final Disk disk;
  private final Catalog catalog;

  private final Fates fates;
  private final Kin kin;

  /** The logs without a named file, by their place, file id and the shape of their name. */
  private final Map<Object, List<Log>> homeless = new HashMap<>();

  /** The orphans that are not where they were, by their head, alone and with their end or name. */
  private final Map<Object, List<Log>> alike = new HashMap<>();

  private final Map<Long, Log> longestCopies = new HashMap<>();
  private final List<Log> orphans = new ArrayList<>();
  private long oldestOrphanMicros = Long.MAX_VALUE;

  /** What speaks for a file, the strongest first. */
  private enum Tie {
    UNCHANGED,
    ROTATED_NAME,
    SAME_PLACE,
    SAME_HEAD
  }

  private record Claim(Log log, Candidate file, Tie tie, long length) {}

  /** A log of which much is known chooses before one that any file with its banner would suit. */
  private static final Comparator<Claim> PRECEDENCE =
      Comparator.comparing((Claim claim) -> claim.tie() != Tie.UNCHANGED)
          .thenComparingLong(claim -> -claim.log().length())
          .thenComparingLong(claim -> claim.log().id)
          .thenComparing(Claim::tie)
          .thenComparingLong(claim -> -claim.length());

  Heirs(Disk disk, Catalog catalog, Fates fates, Kin kin) {
    this.disk = disk;
    this.catalog = catalog;

    this.fates = fates;
    this.kin = kin;
    for (Log log : catalog.logs()) {
      if (isHomeless(log)) {
        for (Object key : List.of(log.location(), log.stamp.id(), shapeKey(log.location()))) {
          homeless.computeIfAbsent(key, unused -> new ArrayList<>()).add(log);
        }
        if (isSeeking(log)) {
          orphans.add(log);
          oldestOrphanMicros = Math.min(oldestOrphanMicros, log.stamp.modifiedMicros());
        }
      } else if (log.record().getRole() == Role.COPY && !log.isLost()) {
        longestCopies.merge(
            log.record().getCopyOf(),
            log,
            (one, other) -> one.length() > other.length() ? one : other);
      }
    }
  }

  /** Gives the logs that have just lost their file the first choice. */
  void findForOrphans(List<Candidate> files) {
    if (orphans.isEmpty()) {
      return;
    }
    files.forEach(this::adoptIfUnchanged);
    orphans.removeIf(log -> !isSeeking(log));
    indexAlike(files);
    List<Claim> claims = new ArrayList<>();
    for (Candidate file : files) {
      try {
        if (!file.adopted) {
          claimsOn(file).stream().filter(claim -> isSeeking(claim.log())).forEach(claims::add);
        }
      } catch (IOException e) {
        file.failure = e;
      }
    }
    claims.sort(PRECEDENCE);
    Map<Log, List<Claim>> byLog = new LinkedHashMap<>();
    claims.forEach(claim -> byLog.computeIfAbsent(claim.log(), l -> new ArrayList<>()).add(claim));
    for (Log log : orphans) {
      byLog.putIfAbsent(log, List.of());
    }
    for (Map.Entry<Log, List<Claim>> entry : byLog.entrySet()) {
      try {
        choose(entry.getKey(), entry.getValue());
      } catch (IOException e) {
        // None of them may pass for a new log while this one's choice is open.
        entry.getValue().forEach(claim -> claim.file().failure = e);
      }
    }
  }

  /** After a remount this settles most files, with no weighing of one against another. */
  private void adoptIfUnchanged(Candidate file) {
    try {
      for (Log log : homelessBy(file.location)) {
        if (isSeeking(log) && isUnchanged(log, file) && file.isAllOf(log)) {
          adopt(log, file);
          return;
        }
      }
    } catch (IOException e) {
      file.failure = e;
    }
  }

  /** Logs whose path holds a file come last, since most of them will be found in that. */
  private void indexAlike(List<Candidate> files) {
    Set<String> occupied = files.stream().map(file -> file.location).collect(Collectors.toSet());
    Comparator<Log> displacedFirst = Comparator.comparing(log -> occupied.contains(log.location()));
    for (Log log : orphans.stream().sorted(displacedFirst).toList()) {
      for (Object key : alikeKeys(log.head(), log.end, PathText.nameOf(log.location()))) {
        List<Log> logs = alike.computeIfAbsent(key, unused -> new ArrayList<>());
        if (logs.size() < MOST_ALIKE) {
          logs.add(log);
        }
      }
    }
  }

  private void choose(Log log, List<Claim> claims) throws IOException {
    for (Claim claim : claims) {
      if (claim.file().adopted || !holds(claim)) {
        continue;
      }
      // A program may write on to a deleted file, so its archive is only kept in reserve.
      if (log.deleted && claim.tie() == Tie.ROTATED_NAME) {
        claim.file().inReserve = true;
        return;
      }
      Claim best = restoredOriginal(claim, claims);
      if (best.length() < log.length() && fates.awaitsWholeCopy(log)) {
        throw new NoSuchFileException(log.location());
      }
      adopt(log, best.file());
      return;
    }
    if (log.isLost()) {
      adoptKnownCopy(log);
    }
  }

  /** Whether a file holds a log that was given up some time ago, which then goes on in it. */
  boolean findIn(Candidate file) throws IOException {
    for (Claim claim : claimsOn(file).stream().sorted(PRECEDENCE).toList()) {
      if (claim.log().isLost() && holds(claim)) {
        adopt(claim.log(), file);
        return true;
      }
    }
    return false;
  }

  /** Whether a file holds a rotated log and more, so that the log was only an early copy of it. */
  boolean extend(Log log, Candidate file) throws IOException {
    boolean extended =
        log.isFollowed()
            && !log.isLost()
            && !log.location().equals(log.family())
            && log.length() > 0
            && !Marks.contradict(file.head(), log.head())
            && file.length() > log.length()
            && file.contains(List.of(log.head(), log.end));
    if (extended) {
      adopt(log, file);
    }
    return extended;
  }

  /** If the log's own path holds all of a claimed copy, the log has only changed its inode. */
  private Claim restoredOriginal(Claim copy, List<Claim> claims) throws IOException {
    Log log = copy.log();
    if (copy.tie() == Tie.ROTATED_NAME && log.record().getDoubt() == Doubt.VANISHED_WHILE_STOPPED) {
      for (Claim claim : claims) {
        if (claim.log().equals(log)
            && claim.file().location.equals(log.location())
            && !claim.file().adopted
            && claim.file().contains(List.of(copy.file().head(), copy.file().end()))) {
          return claim;
        }
      }
    }
    return copy;
  }

  private List<Claim> claimsOn(Candidate file) throws IOException {
    Map<Log, Tie> ties = new HashMap<>();
    if (file.found.stamp().size() == 0) {
      return List.of();
    }
    List<Relative> relatives = kin.relativesOf(file);
    relatives.forEach(relative -> ties.put(relative.log(), Tie.ROTATED_NAME));
    if (relatives.isEmpty() && Compression.isArchiveName(file.fileName)) {
      homelessBy(shapeKey(file.location)).forEach(log -> ties.put(log, Tie.ROTATED_NAME));
    }
    homelessBy(file.found.stamp().id()).forEach(log -> ties.putIfAbsent(log, Tie.SAME_PLACE));
    homelessBy(file.location).forEach(log -> ties.putIfAbsent(log, Tie.SAME_PLACE));
    if (file.found.stamp().modifiedMicros() >= oldestOrphanMicros
        && file.isPlain()
        && alike.containsKey(file.head())) {
      for (Object key : alikeKeys(file.head(), file.end(), file.fileName)) {
        alike.getOrDefault(key, List.of()).forEach(log -> ties.putIfAbsent(log, Tie.SAME_HEAD));
      }
    }
    for (Relative relative : relatives) {
      if (file.succeeds(relative.log())) {
        // It cannot hold a generation that was rotated before the one that it succeeds.
        long modified = relative.log().stamp.modifiedMicros();
        ties.keySet()
            .removeIf(log -> log.isRotatedTo(file.shape) && log.stamp.modifiedMicros() < modified);
      }
    }
    List<Claim> claims = new ArrayList<>();
    for (Map.Entry<Log, Tie> entry : ties.entrySet()) {
      Log log = entry.getKey();
      if (isHomeless(log)
          && file.compression() != Compression.OTHER
          && !Marks.contradict(file.head(), log.head())) {
        Tie tie = isUnchanged(log, file) ? Tie.UNCHANGED : entry.getValue();
        claims.add(new Claim(log, file, tie, file.length()));
      }
    }
    claims.removeIf(claim -> !isPlausible(claim));
    return claims;
  }

  private static boolean isUnchanged(Log log, Candidate file) {
    return file.location.equals(log.location()) && file.found.stamp().hasSizeAndTimeOf(log.stamp);
  }

  private static boolean isPlausible(Claim claim) {
    Log log = claim.log();
    boolean sameInode = claim.file().found.stamp().id().equals(log.stamp.id());
    boolean whole = claim.length() >= log.length();
    boolean distinctive = log.length() >= Log.DISTINCTIVE_BYTES;
    boolean justGone = isSeeking(log) && !log.vacated;
    return switch (claim.tie()) {
      case UNCHANGED -> true;
      case ROTATED_NAME ->
          isSeeking(log)
              || sameInode
              || claim.length() == log.length()
              || log.record().getDoubt() != Doubt.NONE;
      case SAME_PLACE -> {
        if (log.record().getDoubt() == Doubt.TRUNCATED) {
          yield justGone && log.offset() >= Log.DISTINCTIVE_BYTES;
        }
        boolean samePath = claim.file().location.equals(log.location());
        boolean returned = sameInode && log.record().getDoubt() != Doubt.NONE;
        yield whole
            && (justGone
                || (returned && samePath && claim.length() > log.length())
                || (distinctive && (samePath || claim.length() > log.length())));
      }
      case SAME_HEAD -> justGone && whole && distinctive && !mayBeAnothersLog(claim.file(), log);
    };
  }

  /** To follow such a file would ship what no pattern selects, under this log's name. */
  private static boolean mayBeAnothersLog(Candidate file, Log log) {
    boolean beside = PathText.folderOf(file.location).equals(PathText.folderOf(log.location()));
    boolean namedLikeALog =
        Files.getFileExtension(file.fileName).equals(Files.getFileExtension(log.family()));
    return !file.found.isSelected()
        && (!beside || (namedLikeALog && log.length() <= LONGEST_BANNER_BYTES));
  }

  private boolean holds(Claim claim) throws IOException {
    Log log = claim.log();
    if (claim.file().isAllOf(log)) {
      return true;
    }
    List<Mark> marks = new ArrayList<>(List.of(log.cursor.getTail()));
    if (claim.length() >= log.head().getEnd()) {
      marks.add(log.head());
    } else if (log.cursor.getTail().getLength() == 0) {
      return false;
    }
    if (claim.length() >= log.length() && !isRewritten(log, claim.file())) {
      marks.add(log.end);
    }
    Log copy = longestCopies.get(log.id);
    if (copy != null) {
      marks.add(copy.end);
    }
    return claim.length() >= log.offset() && claim.file().contains(marks);
  }

  /** Whether a log's own file has changed beyond what has been stored. */
  private static boolean isRewritten(Log log, Candidate file) {
    return log.record().getDoubt() == Doubt.TRUNCATED
        && file.location.equals(log.location())
        && file.found.stamp().id().equals(log.stamp.id());
  }

  private void adoptKnownCopy(Log log) throws IOException {
    Log copy = longestCopies.get(log.id);
    if (copy == null || (copy.length() < log.length() && fates.awaitsWholeCopy(log))) {
      return;
    }
    Found found = new Found(copy.path(), copy.stamp, Reason.RELATIVE, "");
    if (copy.length() < log.offset()) {
      catalog.edit(log).clearDoubt();
    } else if (copy.stamp.equals(Stamp.ifAt(disk, copy.path(), copy.stamp.id()))) {
      move(log, found, copy.isCompressed(), copy.head(), copy.end);
      catalog.remove(copy);
    }
  }

  private void adopt(Log log, Candidate file) throws IOException {
    if (isRewritten(log, file)) {
      fates.reportUnread(log, log.unreadBytes(), "they were overwritten");
      log.end = log.cursor.getTail();
    }
    move(log, file.found, !file.isPlain(), file.head(), file.end());
    file.adopted = true;
  }

  private void move(Log log, Found found, boolean compressed, Mark head, Mark end) {
    fates.reportUnread(log, log.length() - end.getEnd(), "its copy ends before them");
    fates.lose(log, Doubt.NONE);
    catalog.edit(log).setCompressed(compressed).setHead(head);
    log.end = end;
    log.stamp = found.stamp();
    log.suspect = true;
    fates.place(log, found);
    kin.notePlaces(log);
  }

  private List<Log> homelessBy(Object key) {
    return homeless.getOrDefault(key, List.of());
  }

  /** An empty log has no content to be known by. */
  private static boolean isHomeless(Log log) {
    return log.isFollowed() && (log.isLost() || log.deleted) && log.length() > 0;
  }

  private static boolean isSeeking(Log log) {
    return log.isOrphan() || (log.deleted && !log.vacated);
  }

  private static List<Object> alikeKeys(Mark head, Mark end, String fileName) {
    return List.of(head, List.of(head, end), List.of(head, fileName));
  }

  private static List<String> shapeKey(String location) {
    return List.of(PathText.folderOf(location), Original.shapeOf(PathText.nameOf(location)));
  }
}
