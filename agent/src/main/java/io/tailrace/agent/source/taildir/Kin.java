package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.scan.Original;
import io.tailrace.agent.source.taildir.scan.Original.Likeness;
import io.tailrace.agent.source.taildir.scan.Scan;
import io.tailrace.proto.taildir.LogRecord.Doubt;
import io.tailrace.proto.taildir.Mark;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/** Finds the known logs from which, going by its name, a file may come. It serves one scan. */
final class Kin {
  /** How many generations of a log, and how many logs of one name, a file is compared with. */
  private static final int MOST_COMPARED = 64;

  private final Scan scan;
  private final Map<String, List<Log>> byFamily = new HashMap<>();
  private final Map<String, Set<Log>> byLocation = new HashMap<>();
  private final Map<Mark, Set<Log>> byHead = new HashMap<>();
  private final Map<String, Set<String>> familiesByPlace = new HashMap<>();
  private final Map<String, Set<String>> familiesByName = new HashMap<>();

  /**
   * A log from which a file may come.
   *
   * @param near whether the file lies in a folder that the log's family uses, or just below its own
   */
  record Relative(Log log, Likeness likeness, boolean near) {}

  Kin(Collection<Log> logs, Scan scan) {
    this.scan = scan;
    logs.forEach(this::add);
  }

  void add(Log log) {
    byFamily.computeIfAbsent(log.family(), unused -> new ArrayList<>()).add(log);
    notePlaces(log);
  }

  void notePlaces(Log log) {
    byLocation.computeIfAbsent(log.location(), unused -> new LinkedHashSet<>()).add(log);
    byHead.computeIfAbsent(log.head(), unused -> new LinkedHashSet<>()).add(log);
    for (String place : List.of(log.family(), log.location())) {
      familiesByPlace.computeIfAbsent(place, unused -> new HashSet<>()).add(log.family());
      familiesByName
          .computeIfAbsent(PathText.nameOf(place), unused -> new HashSet<>())
          .add(log.family());
    }
  }

  List<Log> allOf(String family) {
    return byFamily.getOrDefault(family, List.of());
  }

  /** The recent logs of one family, the newest first. */
  List<Log> membersOf(String family) {
    List<Log> all = allOf(family);
    List<Log> members = new ArrayList<>();
    for (int index = all.size() - 1; index >= 0; index--) {
      Log log = all.get(index);
      if (members.size() < MOST_COMPARED || log.isOrphan() || log.isLive()) {
        members.add(log);
      }
    }
    return members;
  }

  List<Relative> relativesOf(Candidate file) throws IOException {
    String folder = PathText.folderOf(file.location);
    Map<String, Likeness> local = new LinkedHashMap<>();
    boolean belongsHere = false;
    for (Original original : file.originals) {
      note(local, familiesByPlace.get(folder + original.name()), original);
      if (!original.isVague()) {
        // The last is the name that a program writes to.
        belongsHere = scan.hasSibling(file.found, original.name());
      }
    }
    Map<String, Likeness> namesakes = new LinkedHashMap<>();
    if (!belongsHere && local.isEmpty()) {
      file.originals.forEach(o -> note(namesakes, familiesByName.get(o.name()), o));
      namesakes.forEach(
          (family, likeness) -> {
            if (isNear(family, folder)) {
              local.put(family, likeness);
            }
          });
    }
    boolean near = !local.isEmpty();
    List<Relative> relatives = new ArrayList<>();
    for (Map.Entry<String, Likeness> family :
        (near ? local : namesakes).entrySet().stream().limit(MOST_COMPARED).toList()) {
      for (Log log : comparedWith(file, family.getKey(), family.getValue())) {
        relatives.add(new Relative(log, family.getValue(), near));
      }
    }
    return relatives;
  }

  private Collection<Log> comparedWith(Candidate file, String family, Likeness likeness)
      throws IOException {
    Set<Log> logs = new LinkedHashSet<>(membersOf(family));
    if (logs.size() < allOf(family).size()) {
      exactMatches(file).stream().filter(log -> log.family().equals(family)).forEach(logs::add);
    }
    if (likeness == Likeness.VAGUE
        && file.found.isSelected()
        && logs.stream().noneMatch(log -> log.isRotatedTo(file.shape))
        && file.isPlain()) {
      // Such as worker-2.log beside worker.log: a log of its own, whatever it holds.
      logs.removeIf(log -> !log.isOrphan() || log.record().getDoubt() != Doubt.TRUNCATED);
    }
    return logs;
  }

  /** The logs, however old, that lay under a name that the file comes from or have its head. */
  private List<Log> exactMatches(Candidate file) throws IOException {
    List<Log> matches = new ArrayList<>();
    String folder = PathText.folderOf(file.location);
    for (Original original : file.originals) {
      // A family's own name tells nothing, since every generation once had it.
      if (allOf(folder + original.name()).isEmpty()) {
        matches.addAll(byLocation.getOrDefault(folder + original.name(), Set.of()));
      }
    }
    try {
      if (file.head().getLength() > 0) {
        matches.addAll(byHead.getOrDefault(file.head(), Set.of()));
      }
      return matches;
    } catch (ZipException e) {
      // The damage is reported when the file is judged.
      return matches;
    }
  }

  private boolean isNear(String family, String folder) {
    String parent = PathText.folderOf(folder.substring(0, folder.length() - 1));
    return PathText.folderOf(family).equals(parent)
        || membersOf(family).stream()
            .anyMatch(log -> PathText.folderOf(log.location()).equals(folder));
  }

  private static void note(
      Map<String, Likeness> into, @Nullable Set<String> families, Original original) {
    if (families != null) {
      families.forEach(family -> into.putIfAbsent(family, original.likeness()));
    }
  }
}
