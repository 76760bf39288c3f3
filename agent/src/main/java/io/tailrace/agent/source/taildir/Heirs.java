package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.Kin.Relative;
import io.tailrace.agent.source.taildir.file.Compression;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.Marks;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.scan.Found;
import io.tailrace.agent.source.taildir.scan.Found.Reason;
import io.tailrace.agent.source.taildir.scan.Original;
import io.tailrace.proto.taildir.LogRecord.Doubt;
import io.tailrace.proto.taildir.LogRecord.Role;
import io.tailrace.proto.taildir.Mark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds logs that have lost their file in other files: a copy, an archive, or the same file under a
 * new inode. Content alone proves little, since logs share banners, so a name or place must speak
 * for the file too. It serves one scan.
 */
final class Heirs {
  private static final Logger LOG = LoggerFactory.getLogger(Heirs.class);

  private final Disk disk;
  private final Catalog catalog;
  private final OpenLogs open;
  private final Fates fates;
  private final Kin kin;

  /** The logs without a named file, by their place, file id, head and the shape of their name. */
  private final Map<Object, List<Log>> homeless = new HashMap<>();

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

  Heirs(Disk disk, Catalog catalog, OpenLogs open, Fates fates, Kin kin) {
    this.disk = disk;
    this.catalog = catalog;
    this.open = open;
    this.fates = fates;
    this.kin = kin;
    for (Log log : catalog.logs()) {
      if (log.isFollowed() && (log.isLost() || log.deleted) && log.length() > 0) {
        for (Object key :
            List.of(log.location(), log.stamp.id(), log.head(), shapeKey(log.location()))) {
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
    List<Claim> claims = new ArrayList<>();
    for (Candidate file : files) {
      try {
        claimsOn(file).stream().filter(claim -> isSeeking(claim.log())).forEach(claims::add);
      } catch (IOException e) {
        file.failure = e;
      }
    }
    claims.sort(PRECEDENCE);
    Set<Log> served = new HashSet<>();
    for (Claim claim : claims) {
      try {
        if (!claim.file().adopted && !served.contains(claim.log()) && holds(claim)) {
          served.add(claim.log());
          // A program may write on to a deleted file, so its archive is only kept in reserve.
          if (!claim.log().deleted || claim.tie() != Tie.ROTATED_NAME) {
            adopt(claim.log(), claim.file());
          }
        }
      } catch (IOException e) {
        claim.file().failure = e;
      }
    }
    orphans.stream().filter(Log::isLost).forEach(this::adoptKnownCopy);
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
    if (file.found.stamp().modifiedMicros() >= oldestOrphanMicros && file.isPlain()) {
      homelessBy(file.head()).forEach(log -> ties.putIfAbsent(log, Tie.SAME_HEAD));
    }
    List<Claim> claims = new ArrayList<>();
    for (Map.Entry<Log, Tie> entry : ties.entrySet()) {
      Log log = entry.getKey();
      if (log.isFollowed()
          && (log.isLost() || log.deleted)
          && log.length() > 0
          && file.compression() != Compression.OTHER
          && !Marks.contradict(file.head(), log.head())) {
        boolean unchanged =
            file.location.equals(log.location()) && file.found.stamp().hasSizeAndTimeOf(log.stamp);
        Tie tie = unchanged ? Tie.UNCHANGED : entry.getValue();
        claims.add(new Claim(log, file, tie, file.length()));
      }
    }
    claims.removeIf(claim -> !isPlausible(claim));
    return claims;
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
      case SAME_HEAD -> justGone && whole && distinctive;
    };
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

  private void adoptKnownCopy(Log log) {
    Log copy = longestCopies.get(log.id);
    if (copy == null) {
      return;
    }
    Found found = new Found(copy.path(), copy.stamp, Reason.RELATIVE, "");
    Candidate file = new Candidate(disk, found, true);
    try {
      if (copy.isCompressed()) {
        if (copy.length() >= log.offset()) {
          move(log, found, true, copy.head(), copy.end);
        }
      } else if (file.length() >= log.offset() && file.contains(List.of(copy.head(), copy.end))) {
        adopt(log, file);
      }
    } catch (IOException e) {
      LOG.debug("The next scan will look at a copy again", e);
      return;
    }
    if (!log.isLost()) {
      catalog.remove(copy);
    } else if (log.record().getDoubt() != Doubt.NONE) {
      catalog.edit(log).clearDoubt();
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
  }

  private List<Log> homelessBy(Object key) {
    return homeless.getOrDefault(key, List.of());
  }

  private static boolean isSeeking(Log log) {
    return log.isOrphan() || (log.deleted && !log.vacated);
  }

  private static List<String> shapeKey(String location) {
    return List.of(PathText.folderOf(location), Original.shapeOf(PathText.nameOf(location)));
  }
}
