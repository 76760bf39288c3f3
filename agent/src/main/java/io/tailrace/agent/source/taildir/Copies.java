package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.Kin.Relative;
import io.tailrace.agent.source.taildir.file.Content;
import io.tailrace.agent.source.taildir.file.Marks;
import io.tailrace.agent.source.taildir.scan.Original.Likeness;
import io.tailrace.proto.taildir.LogRecord.Doubt;
import io.tailrace.proto.taildir.Mark;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;

/** Tells whether a file with a rotated name holds nothing that a known log does not. */
final class Copies {
  private final OpenLogs open;

  Copies(OpenLogs open) {
    this.open = open;
  }

  /** Whether the file is the start, or all, of a log whose own file is there to compare with. */
  boolean isStartOf(Candidate file, Relative relative) throws IOException {
    Log log = relative.log();
    if (!log.isFollowed() || log.isLost() || !mayCopy(file, relative)) {
      return false;
    }
    if (file.isAllOf(log)) {
      // A copy is no older than what it holds: this is an earlier run with the same short output.
      return !log.isLive()
          || log.length() >= Log.DISTINCTIVE_BYTES
          || file.modifiedMicros() >= log.stamp.modifiedMicros();
    }
    return holds(log, file);
  }

  /** Whether the file ends before what has been stored of a log that no file holds now. */
  boolean isStartOfLost(Candidate file, Relative relative) throws IOException {
    Log log = relative.log();
    if (!log.isFollowed()
        || !log.isLost()
        || !(isNoNewer(file, log) || log.record().getDoubt() == Doubt.TRUNCATED)
        || !mayCopy(file, relative)) {
      return false;
    }
    long length = file.length();
    List<Mark> marks = new ArrayList<>(log.record().getRungsList());
    marks.add(log.head());
    marks.removeIf(mark -> mark.getEnd() > length);
    return length < log.offset() && !marks.isEmpty() && file.contains(marks);
  }

  /** Whether the file is equal to another that is known, and not read. */
  boolean isTwinOf(Candidate file, Relative relative) throws IOException {
    return !relative.log().isFollowed() && mayCopy(file, relative) && file.isAllOf(relative.log());
  }

  /**
   * Whether the file repeats the lines of an earlier generation that was rotated by renaming, so
   * that equal bytes say nothing about it. Unless it is the longer, it may yet be a copy made just
   * before that renaming, and the live log must repeat the lines too.
   */
  boolean isRepetition(Candidate file, List<Log> members) throws IOException {
    for (Log log : members) {
      if (file.succeeds(log)
          && agree(log, file)
          && (file.length() > log.length() || isRepeatedByLive(file, log, members))) {
        return true;
      }
    }
    return false;
  }

  /** Puts a judgement off if a log was truncated while a file was compared with it. */
  void requireIntact(Log log) throws IOException {
    if (!open.observe(log)) {
      log.suspect = true;
      throw new NoSuchFileException(log.location());
    }
  }

  static boolean isNoNewer(Candidate file, Log log) {
    return file.found.stamp().modifiedMicros() <= log.stamp.modifiedMicros();
  }

  private boolean holds(Log log, Candidate file) throws IOException {
    Mark end = file.end();
    Content content = open.open(log);
    boolean contained = Marks.isIn(content, file.head()) && Marks.isIn(content, end);
    requireIntact(log);
    return contained;
  }

  /** Whether the shorter of the two is the start of the other. */
  private boolean agree(Log log, Candidate file) throws IOException {
    if (log.length() == 0 || Marks.contradict(file.head(), log.head())) {
      return false;
    }
    return file.length() >= log.length()
        ? file.contains(List.of(log.head(), log.end))
        : holds(log, file);
  }

  private boolean isRepeatedByLive(Candidate file, Log earlier, List<Log> members)
      throws IOException {
    for (Log log : members) {
      if (log.isLive() && agree(log, file)) {
        // A short file that is no older than the live log may be its copy, as far as a banner.
        return file.length() == earlier.length()
            || file.modifiedMicros() < log.record().getBornMicros();
      }
    }
    return false;
  }

  private static boolean mayCopy(Candidate file, Relative relative) throws IOException {
    return !Marks.contradict(file.head(), relative.log().head())
        && (relative.likeness() != Likeness.VAGUE
            || file.head().getLength() >= Log.DISTINCTIVE_BYTES);
  }
}
