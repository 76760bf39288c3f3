package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.Kin.Relative;
import io.tailrace.agent.source.taildir.file.Compression;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.scan.Found.Reason;
import io.tailrace.agent.source.taildir.scan.Original;
import io.tailrace.agent.source.taildir.scan.Original.Likeness;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Where a new file belongs: its family, and whether it was once written under a selected name. */
final class Lineage {
  private static final long ROTATION_MILLIS = Duration.ofMinutes(10).toMillis();

  /** The family that it joins, or founds. */
  final String family;

  /** The selected path that it has or had; empty if there is none. */
  final String name;

  /** How plainly it is a generation of its family. */
  final Likeness likeness;

  private final Candidate file;
  private final Unseen unseen;
  private final long nowMillis;
  private final List<Log> members;

  /**
   * What can have happened unseen.
   *
   * @param wasAway whether whole logs can have come and gone
   * @param sinceMillis the earliest time that a file written since the previous scan can have
   * @param isNew whether a log has only just been found
   */
  record Unseen(boolean wasAway, long sinceMillis, Predicate<Log> isNew) {}

  Lineage(Candidate file, List<Relative> relatives, Unseen unseen, long nowMillis) {
    this.file = file;
    this.unseen = unseen;
    this.nowMillis = nowMillis;
    boolean selected = file.found.isSelected();
    Relative nearest =
        relatives.stream()
            .filter(each -> each.near() && !(selected && each.likeness() == Likeness.VAGUE))
            .findFirst()
            .orElse(null);
    if (nearest != null) {
      family = nearest.log().family();
    } else if (file.found.reason() == Reason.DESCENDANT) {
      family = PathText.folderOf(file.location) + PathText.nameOf(file.found.name());
    } else {
      family = file.location;
    }
    members =
        relatives.stream()
            .map(Relative::log)
            .filter(log -> log.isFollowed() && log.family().equals(family))
            .toList();
    name = selected || members.isEmpty() ? file.found.name() : members.get(0).record().getName();
    likeness =
        (followsRotation(relatives) || isMissedArchive())
            ? Likeness.ROTATED
            : file.originals.stream()
                .filter(original -> original.name().equals(PathText.nameOf(family)))
                .map(Original::likeness)
                .findFirst()
                .orElse(Likeness.VAGUE);
  }

  List<Log> members() {
    return members;
  }

  /** Whether a file that no pattern selects, and that is no copy, was rotated away unseen. */
  boolean isUnseenGeneration() throws IOException {
    if (likeness != Likeness.ROTATED) {
      return false;
    }
    long modified = file.found.stamp().modifiedMicros();
    boolean atHome = isAtHome();
    for (Log log : members) {
      // Elsewhere, archives from before our time may only now have come into view.
      boolean later = atHome || modified > log.record().getBornMicros();
      if (later && (wasJustRotated(log) || (log.isLive() && forks(log)))) {
        return true;
      }
    }
    List<Log> live = members.stream().filter(Log::isLive).toList();
    boolean precedesLive = live.stream().anyMatch(log -> modified <= log.record().getBornMicros());
    boolean justWritten = atHome && file.found.stamp().modifiedMillis() >= unseen.sinceMillis();
    return (atHome || members.stream().allMatch(unseen.isNew()))
        && live.stream().allMatch(unseen.isNew())
        && (unseen.wasAway() || precedesLive || (live.isEmpty() && justWritten));
  }

  private boolean isAtHome() {
    return PathText.folderOf(file.location).equals(PathText.folderOf(family));
  }

  /** Whether it is an archive such as {@code app-2.log.gz} that was made while we were away. */
  private boolean isMissedArchive() {
    long modified = file.found.stamp().modifiedMicros();
    return unseen.wasAway()
        && isAtHome()
        && Compression.isArchiveName(file.fileName)
        && Original.differByNumbers(file.fileName, PathText.nameOf(family))
        && members.stream()
            .filter(unseen.isNew().negate())
            .mapToLong(
                log -> log.isLive() ? log.record().getBornMicros() : log.stamp.modifiedMicros())
            .allMatch(known -> modified >= known);
  }

  /** A log of which only a banner, or nothing, has been seen can be truncated unnoticed. */
  private boolean forks(Log log) throws IOException {
    return nowMillis - log.record().getBegunAtMillis() < ROTATION_MILLIS
        || file.contains(List.of(log.record().getFirstHead()));
  }

  /** Whether the file has the kind of name that rotations give, or a just rotated log's inode. */
  private boolean followsRotation(List<Relative> relatives) {
    return relatives.stream()
            .map(Relative::log)
            .anyMatch(log -> log.family().equals(family) && log.isRotatedTo(file.shape))
        || members.stream()
            .filter(this::wasJustRotated)
            .anyMatch(log -> log.length() == 0 && log.stamp.id().equals(file.found.stamp().id()));
  }

  private boolean wasJustRotated(Log log) {
    return log.isRotated() && nowMillis - log.record().getRotatedAtMillis() < ROTATION_MILLIS;
  }
}
