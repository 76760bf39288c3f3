package io.tailrace.agent.source.spooldir;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.agent.health.Causes;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.source.taildir.file.Content;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.cluster.StateFiles;
import io.tailrace.topology.component.SpoolDirSourceType;
import io.tailrace.topology.component.SpoolDirSourceType.WhenDone;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spool folder on disk: which files wait in it, and what becomes of those that were read. */
public final class SpoolFolder {
  /** A file that waits to be read. */
  record Waiting(Path path, Stamp stamp) {}

  private final HostPolicy policy;
  private final Disk disk;
  private final Path root;
  private final Path trackerFolder;
  private final String suffix;
  private final WhenDone whenDone;
  private final boolean recursive;
  private final Optional<Pattern> include;
  private final Optional<Pattern> ignore;
  private final Set<Path> unsynced = new LinkedHashSet<>();

  public SpoolFolder(Settings settings, HostPolicy policy) {
    this.policy = policy;
    disk =
        new Disk() {
          @Override
          public FileChannel open(Path file) throws IOException {
            return policy.current().openToRead(file);
          }

          // As in Flume, a link to a file is read, and then the link is retired.
          @Override
          public BasicFileAttributes attributes(Path path) throws IOException {
            return Files.readAttributes(path, BasicFileAttributes.class);
          }
        };
    root = resolve(Path.of("").toAbsolutePath(), settings.get(SpoolDirSourceType.DIRECTORY));
    trackerFolder = resolve(root, settings.get(SpoolDirSourceType.TRACKER_DIR));
    suffix = settings.get(SpoolDirSourceType.DONE_SUFFIX);
    whenDone = settings.get(SpoolDirSourceType.WHEN_DONE);
    recursive = settings.get(SpoolDirSourceType.RECURSIVE);
    include = settings.find(SpoolDirSourceType.INCLUDE);
    ignore = settings.find(SpoolDirSourceType.IGNORE);
  }

  static Path resolve(Path base, String name) {
    return name.startsWith("/")
        ? PathText.resolve(Path.of("/"), name.substring(1))
        : PathText.resolve(base, name);
  }

  /** Throws what keeps the source from working, and returns what may end by itself. */
  public Optional<String> probe() throws IOException {
    if (Files.notExists(root)) {
      return Optional.of("the folder " + PathText.of(root) + " does not exist yet");
    }
    root.getFileSystem().provider().checkAccess(root.resolve("."), AccessMode.READ);
    requireRetirable(root.resolve("file"));
    return Optional.empty();
  }

  Path trackerFolder() {
    return trackerFolder;
  }

  /**
   * The files that wait, in no order.
   *
   * @param begun those that do so even if they have a marker
   */
  List<Waiting> scan(Set<Path> begun, Troubles troubles) throws IOException {
    List<Waiting> found = new ArrayList<>();
    scan(root, found, troubles);
    if (whenDone == WhenDone.TRACK) {
      found.removeIf(file -> !begun.contains(file.path()) && isMarked(file, troubles));
    }
    return found;
  }

  private void scan(Path folder, List<Waiting> found, Troubles troubles) throws IOException {
    // Streamed, since finished files may pile up in their millions.
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        look(entry, found, troubles);
      }
    } catch (DirectoryIteratorException e) {
      throw new IOException("cannot list " + PathText.of(folder), e);
    }
  }

  private void look(Path entry, List<Waiting> found, Troubles troubles) {
    String name = PathText.nameOf(PathText.of(entry));
    if (name.startsWith(".") || name.endsWith(suffix) || matches(ignore, name, false)) {
      return;
    }
    try {
      BasicFileAttributes attributes = disk.attributes(entry);
      if (attributes.isRegularFile() && matches(include, name, true)) {
        found.add(new Waiting(entry, Stamp.of(attributes)));
      } else if (recursive && Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        scan(entry, found, troubles);
      }
    } catch (NoSuchFileException movedAway) {
      // It is no longer ours to read.
    } catch (IOException e) {
      troubles.failed(entry, "cannot be read: " + Causes.of(e));
    }
  }

  private static boolean matches(Optional<Pattern> pattern, String name, boolean ifUnset) {
    return pattern.map(regex -> regex.matcher(name).matches()).orElse(ifUnset);
  }

  private boolean isMarked(Waiting file, Troubles troubles) {
    Path marker = marker(file.path());
    try {
      if (file.stamp().modifiedMicros() > Stamp.of(disk.attributes(marker)).modifiedMicros()) {
        troubles.failed(
            file.path(),
            "has changed, or its name was used again, since it was read; delete "
                + PathText.of(marker)
                + " to have all of it read");
      }
    } catch (NoSuchFileException e) {
      return false;
    } catch (IOException e) {
      troubles.failed(file.path(), "may have been read already: " + Causes.of(e));
    }
    return true;
  }

  /** Refuses a file that could be read but not retired. */
  Content open(Waiting file) throws IOException {
    requireRetirable(file.path());
    return Content.open(disk, file.path(), file.stamp().id(), false);
  }

  /** Null unless the file is still at its path. */
  @Nullable Stamp stampOf(SpoolFile file) throws IOException {
    return Stamp.ifAt(disk, file.path(), file.stamp().id());
  }

  /** Renames, deletes or marks a file that was read. It lasts once {@link #sync} has returned. */
  void retire(SpoolFile file, Troubles troubles) throws IOException {
    Path path = file.path();
    switch (whenDone) {
      case RENAME -> rename(path, troubles);
      case DELETE -> {
        policy.current().requireWritable(path);
        Files.delete(path);
      }
      case TRACK -> mark(file);
    }
    if (whenDone != WhenDone.TRACK) {
      unsynced.add(parentOf(path));
    }
  }

  void sync() throws IOException {
    for (Path folder : List.copyOf(unsynced)) {
      try {
        StateFiles.sync(folder);
      } catch (NoSuchFileException removedWithItsFiles) {
        // Nothing is left to sync.
      } finally {
        unsynced.remove(folder);
      }
    }
  }

  private void rename(Path file, Troubles troubles) throws IOException {
    Path target = withSuffix(file, suffix);
    for (int number = 1; Files.exists(target, LinkOption.NOFOLLOW_LINKS); number++) {
      target = withSuffix(file, "." + number + suffix);
    }
    policy.current().requireWritable(file);
    policy.current().requireWritable(target);
    Files.move(file, target);
    if (!target.equals(withSuffix(file, suffix))) {
      troubles.misused(
          file, "has the name of an earlier file; it was read, and is now " + PathText.of(target));
    }
  }

  /** The marker gets the file's own time, so that any later change shows. */
  private void mark(SpoolFile file) throws IOException {
    Path marker = marker(file.path());
    policy.current().requireWritable(marker);
    Files.createDirectories(parentOf(marker));
    policy
        .current()
        .openToWrite(marker, StandardOpenOption.CREATE, StandardOpenOption.WRITE)
        .close();
    Files.setLastModifiedTime(
        marker, FileTime.from(file.stamp().modifiedMicros(), TimeUnit.MICROSECONDS));
    for (Path made = marker; made.startsWith(trackerFolder); made = parentOf(made)) {
      unsynced.add(parentOf(made));
    }
  }

  private void requireRetirable(Path file) throws IOException {
    Path written = whenDone == WhenDone.TRACK ? marker(file) : file;
    policy.current().requireWritable(written);
    Path folder = parentOf(written);
    while (Files.notExists(folder)) {
      folder = parentOf(folder);
    }
    if (!Files.isWritable(folder)) {
      throw new IOException(
          "files that were read could not be told from new ones, since "
              + PathText.of(folder)
              + " is not writable");
    }
  }

  private Path marker(Path file) {
    return withSuffix(trackerFolder.resolve(root.relativize(file)), suffix);
  }

  private static Path withSuffix(Path file, String end) {
    return PathText.decode(
        PathText.encode(file) + HexFormat.of().withPrefix("%").formatHex(end.getBytes(UTF_8)));
  }

  private static Path parentOf(Path path) {
    return Objects.requireNonNull(path.getParent());
  }
}
