package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.Kin.Relative;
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
  private final long nowMillis;
  private final List<Log> members;

  Lineage(Candidate file, List<Relative> relatives, long nowMillis) {
    this.file = file;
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
        followsRotation()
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

  /**
   * Whether a file that no pattern selects, and that is no copy, was rotated away before we saw it.
   *
   * @param wasAway whether whole logs can have come and gone unseen
   * @param isNew whether a log has only just been found
   */
  boolean isUnseenGeneration(boolean wasAway, Predicate<Log> isNew) throws IOException {
    if (likeness != Likeness.ROTATED) {
      return false;
    }
    long modified = file.found.stamp().modifiedMicros();
    boolean atHome = PathText.folderOf(file.location).equals(PathText.folderOf(family));
    for (Log log : members) {
      // Elsewhere, archives from before our time may only now have come into view.
      boolean later = atHome || modified > log.record().getBornMicros();
      if (later && (wasJustRotated(log) || (log.isLive() && forks(log)))) {
        return true;
      }
    }
    List<Log> live = members.stream().filter(Log::isLive).toList();
    boolean precedesLive = live.stream().anyMatch(log -> modified <= log.record().getBornMicros());
    return (atHome || members.stream().allMatch(isNew))
        && live.stream().allMatch(isNew)
        && (wasAway || precedesLive);
  }

  /** A log of which only a banner, or nothing, has been seen can be truncated unnoticed. */
  private boolean forks(Log log) throws IOException {
    return nowMillis - log.record().getBegunAtMillis() < ROTATION_MILLIS
        || file.contains(List.of(log.record().getFirstHead()));
  }

  /** Whether the file has the inode, or the kind of name, that a rotation has just given a log. */
  private boolean followsRotation() {
    String shape = Original.shapeOf(file.fileName);
    return members.stream()
        .filter(this::wasJustRotated)
        .anyMatch(
            log ->
                (log.length() == 0 && log.stamp.id().equals(file.found.stamp().id()))
                    || Original.shapeOf(PathText.nameOf(log.location())).equals(shape));
  }

  private boolean wasJustRotated(Log log) {
    return log.isRotated() && nowMillis - log.record().getRotatedAtMillis() < ROTATION_MILLIS;
  }
}
