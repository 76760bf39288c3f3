package io.tailrace.agent.source.taildir.scan;

import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.agent.source.taildir.scan.Found.Reason;
import io.tailrace.agent.source.taildir.scan.Tree.Entry;
import io.tailrace.agent.source.taildir.scan.Tree.Target;
import io.tailrace.topology.glob.PathPattern;
import io.tailrace.topology.glob.PathPattern.AnyFolders;
import io.tailrace.topology.glob.PathPattern.Literal;
import io.tailrace.topology.glob.PathPattern.Step;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One look at the disk: the files that patterns select, and those that they may have become. */
public final class Scan {
  private static final int MOST_NEARBY_FOLDERS = 256;

  private final Tree tree;
  private final Selection selection;
  private final Map<String, Found> files = new LinkedHashMap<>();
  private final Set<Entry> taken = new HashSet<>();
  private final Set<Visit> visits = new HashSet<>();
  private final List<Leaf> leaves = new ArrayList<>();
  private final Set<Path> folders = new HashSet<>();
  private final Set<Path> homes = new HashSet<>();
  private final Map<Path, IOException> failures = new HashMap<>();
  private final List<String> idlePatterns = new ArrayList<>();
  private final int size;
  private int matches;

  private record Visit(Path folder, int step) {}

  /** A folder in which a pattern's last step applies, and the path by which it came there. */
  private record Leaf(Path folder, String written, Step step) {}

  public Scan(Disk disk, Selection selection) {
    this.tree = new Tree(disk);
    this.selection = selection;
    for (PathPattern pattern : selection.patterns()) {
      matches = 0;
      visits.clear();
      walk(pattern.steps(), 0, Path.of("/"), "");
      if (matches == 0) {
        idlePatterns.add(pattern.text());
      }
    }
    leaves.forEach(this::addDescendants);
    size = tree.entriesListed();
  }

  /** Every file found so far, by its id. */
  public Map<String, Found> files() {
    return files;
  }

  /** The folders in which a change may matter. */
  public Set<Path> folders() {
    return folders;
  }

  /** The folders in which patterns select files. */
  public Set<Path> homes() {
    return homes;
  }

  /** What the patterns lead to, but cannot be looked at. */
  public Map<Path, IOException> failures() {
    return failures;
  }

  /** The patterns that select no file. */
  public List<String> idlePatterns() {
    return idlePatterns;
  }

  /** How many names the patterns have to look at. */
  public int size() {
    return size;
  }

  public boolean hasSibling(Found file, String name) {
    return tree.folder(Objects.requireNonNull(file.path().getParent())).names().contains(name);
  }

  /** Adds the files of a folder whose names may come from one that is {@code known}. */
  public void addRelatives(Path folder, Predicate<String> known) {
    folders.add(folder);
    addWhere(folder, Reason.RELATIVE, name -> comesFrom(name, known));
  }

  /** Adds the relatives in the folders just below one, where logrotate's olddir often is. */
  public void addRelativesBelow(Path folder, Predicate<String> known) {
    for (Path below : subfolders(folder)) {
      addWhere(below, Reason.RELATIVE, name -> comesFrom(name, known));
    }
  }

  /** Adds every file of a folder, and those with a likely name below, above and beside it. */
  public void addBystanders(Path folder, Predicate<String> known) {
    addWhere(folder, Reason.BYSTANDER, name -> true);
    List<Path> nearby = new ArrayList<>(subfolders(folder));
    Path parent = folder.getParent();
    if (parent != null && visits.add(new Visit(parent, -1))) {
      nearby.add(parent);
      nearby.addAll(subfolders(parent));
    }
    for (Path other : nearby) {
      addWhere(other, Reason.BYSTANDER, name -> known.test(name) || comesFrom(name, known));
    }
  }

  private void walk(List<Step> steps, int index, Path folder, String written) {
    Step step = steps.get(index);
    boolean last = index == steps.size() - 1;
    if (step instanceof AnyFolders) {
      // Links can lead back to a folder.
      if (!visits.add(new Visit(folder, index))) {
        return;
      }
      walk(steps, index + 1, folder, written);
    }
    if (last) {
      leaves.add(new Leaf(folder, written, step));
      homes.add(folder);
      folders.add(folder);
    }
    for (Entry entry : entries(folder, step, last)) {
      String path = written + "/" + entry.name;
      if (last ? selection.excludes(path) : selection.excludesAllIn(path)) {
        continue;
      }
      Target target = entry.target();
      noteFailure(entry.path, entry.failure());
      if (target == null || !target.path().equals(entry.path)) {
        folders.add(folder);
      }
      if (target != null && last) {
        select(entry, target, path);
      } else if (target != null && target.attributes().isDirectory()) {
        walk(steps, step instanceof AnyFolders ? index : index + 1, target.path(), path);
      }
    }
  }

  private List<Entry> entries(Path folder, Step step, boolean last) {
    // A literal name needs no right to list its folder.
    if (step instanceof Literal literal && (!last || tree.folder(folder).failure() != null)) {
      return List.of(tree.entry(folder, literal.name()));
    }
    folders.add(folder);
    noteFailure(folder, tree.folder(folder).failure());
    return tree.folder(folder).entries().stream().filter(e -> step.accepts(e.name)).toList();
  }

  private void select(Entry entry, Target target, String written) {
    taken.add(entry);
    if (target.attributes().isRegularFile()) {
      matches++;
      Found found =
          new Found(target.path(), Stamp.of(target.attributes()), Reason.SELECTED, written);
      if (target.path().equals(entry.path)) {
        files.put(found.stamp().id(), found);
      } else {
        files.putIfAbsent(found.stamp().id(), found);
        homes.add(target.path().getParent());
      }
    }
  }

  private void addDescendants(Leaf leaf) {
    for (Entry entry : tree.folder(leaf.folder()).entries()) {
      if (taken.contains(entry)) {
        continue;
      }
      for (Original original : Original.allOf(entry.name)) {
        String path = leaf.written() + "/" + original.name();
        if (leaf.step().accepts(original.name()) && !selection.excludes(path)) {
          add(entry, Reason.DESCENDANT, path);
        }
      }
    }
  }

  private void addWhere(Path folder, Reason reason, Predicate<String> wanted) {
    for (Entry entry : tree.folder(folder).entries()) {
      if (!taken.contains(entry) && wanted.test(entry.name)) {
        add(entry, reason, "");
      }
    }
  }

  /** Links are followed only where a pattern asks for them. */
  private void add(Entry entry, Reason reason, String name) {
    taken.add(entry);
    Target target = entry.target();
    if (target != null && target.attributes().isRegularFile() && target.path().equals(entry.path)) {
      Stamp stamp = Stamp.of(target.attributes());
      files.putIfAbsent(stamp.id(), new Found(entry.path, stamp, reason, name));
    }
  }

  private List<Path> subfolders(Path folder) {
    List<Path> subfolders = new ArrayList<>();
    for (Entry entry : tree.folder(folder).entries()) {
      Target target = entry.target();
      if (target != null
          && target.attributes().isDirectory()
          && !entry.name.startsWith(".")
          && !selection.excludesAllIn(PathText.of(entry.path))
          && subfolders.size() < MOST_NEARBY_FOLDERS) {
        subfolders.add(target.path());
      }
    }
    return subfolders;
  }

  private void noteFailure(Path path, @Nullable IOException failure) {
    if (failure != null) {
      failures.put(path, failure);
    }
  }

  private static boolean comesFrom(String name, Predicate<String> known) {
    return Original.allOf(name).stream().anyMatch(original -> known.test(original.name()));
  }
}
