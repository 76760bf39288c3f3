package io.tailrace.agent.source.taildir.scan;

import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.PathText;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One scan's view of the file system, which asks about each folder and name at most once. */
final class Tree {
  private final Disk disk;
  private final Map<Path, Folder> folders = new HashMap<>();

  Tree(Disk disk) {
    this.disk = disk;
  }

  /** What a folder holds; nothing, if it is absent or there is a {@code failure}. */
  record Folder(List<Entry> entries, Set<String> names, @Nullable IOException failure) {}

  /** Where a name leads, once links are followed. */
  record Target(Path path, BasicFileAttributes attributes) {}

  /** A name in a folder. */
  final class Entry {
    final Path path;
    final String name;
    private boolean resolved;
    private @Nullable Target target;
    private @Nullable IOException failure;

    private Entry(Path path, String name) {
      this.path = path;
      this.name = name;
    }

    /** Null if the name leads nowhere, or there is a {@link #failure}. */
    @Nullable Target target() {
      if (!resolved) {
        resolved = true;
        try {
          target = resolve(path);
        } catch (IOException e) {
          failure = isAbsence(e) ? null : e;
        }
      }
      return target;
    }

    @Nullable IOException failure() {
      return failure;
    }
  }

  Entry entry(Path folder, String name) {
    return new Entry(PathText.resolve(folder, name), name);
  }

  Folder folder(Path path) {
    return folders.computeIfAbsent(path, this::list);
  }

  int entriesListed() {
    return folders.values().stream().mapToInt(folder -> 1 + folder.entries().size()).sum();
  }

  private Folder list(Path path) {
    List<Entry> entries = new ArrayList<>();
    Set<String> names = new HashSet<>();
    try {
      for (Path child : disk.list(path)) {
        Entry entry = new Entry(child, PathText.nameOf(PathText.of(child)));
        entries.add(entry);
        names.add(entry.name);
      }
      return new Folder(entries, names, null);
    } catch (IOException e) {
      return new Folder(entries, names, isAbsence(e) ? null : e);
    }
  }

  private @Nullable Target resolve(Path path) throws IOException {
    BasicFileAttributes attributes = disk.attributes(path);
    if (!attributes.isSymbolicLink()) {
      return new Target(path, attributes);
    }
    Path real;
    try {
      real = path.toRealPath();
    } catch (AccessDeniedException e) {
      throw e;
    } catch (IOException danglingOrLooping) {
      return null;
    }
    return new Target(real, disk.attributes(real));
  }

  private static boolean isAbsence(IOException e) {
    return e instanceof NoSuchFileException || e instanceof NotDirectoryException;
  }
}
