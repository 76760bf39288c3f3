package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.file.Compression;
import io.tailrace.agent.source.taildir.file.Content;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.Marks;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.agent.source.taildir.scan.Found;
import io.tailrace.agent.source.taildir.scan.Original;
import io.tailrace.proto.taildir.Mark;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A file that holds no known log, and what one scan has needed to learn of it. */
final class Candidate {
  final Found found;
  final String location;
  final String fileName;
  final String shape;
  final List<Original> originals;

  /** Ranks {@code app.log}, then {@code app-2027-01-02.log}, {@code app.log.1} and archives. */
  final int derivation;

  /** Whether a known log has been found in it. */
  boolean adopted;

  /** Whether it holds a log that is still being read from its deleted file. */
  boolean inReserve;

  /** Why it cannot be judged in this scan. */
  @Nullable IOException failure;

  private final Disk disk;
  private final boolean abandoned;
  private @Nullable Compression compression;
  private @Nullable Mark head;
  private @Nullable Mark end;
  private boolean cutShort;

  /**
   * Nothing is read until it is asked for.
   *
   * @param abandoned whether, if it is an unfinished archive, it is to be taken as it is
   */
  Candidate(Disk disk, Found found, boolean abandoned) {
    this.disk = disk;
    this.found = found;
    this.abandoned = abandoned;
    location = PathText.of(found.path());
    fileName = PathText.nameOf(location);
    shape = Original.shapeOf(fileName);
    originals = Original.allOf(fileName);
    derivation = derivationOf(fileName, originals);
    if (found.stamp().size() == 0) {
      // All of one scan's decisions must rest on one view of it, though it may be filling.
      head = Marks.NONE;
      end = Marks.NONE;
    }
  }

  Content open() throws IOException {
    return open(compression() == Compression.GZIP);
  }

  Compression compression() throws IOException {
    if (compression == null) {
      try (Content file = open(false)) {
        compression = Compression.of(file, fileName);
      }
    }
    return compression;
  }

  boolean isPlain() throws IOException {
    return compression() == Compression.NONE;
  }

  Mark head() throws IOException {
    if (head == null) {
      try (Content content = open()) {
        head = Marks.head(content, 0);
      }
    }
    return head;
  }

  /**
   * Marks the last bytes of text, for which an archive must be unpacked.
   *
   * @throws EOFException if it is an archive that is still being written
   */
  Mark end() throws IOException {
    if (end == null) {
      Mark first = head();
      try (Content content = open()) {
        Mark last = Marks.before(content, content.length());
        if (isPlain() && !Marks.isIn(content, first)) {
          throw new NoSuchFileException(location);
        }
        end = last;
        cutShort = content.isCutShort();
      }
    }
    if (cutShort && !abandoned) {
      throw new EOFException(location);
    }
    return end;
  }

  /** Marks the file's own last bytes. Those of an archive hold a checksum of all the rest. */
  Mark rawEnd() throws IOException {
    try (Content file = open(false)) {
      return Marks.before(file, file.length());
    }
  }

  long length() throws IOException {
    return end().getEnd();
  }

  /** Its time as of now, which is no earlier than the bytes that have been read. */
  long modifiedMicros() throws IOException {
    return Stamp.of(disk.attributes(found.path())).modifiedMicros();
  }

  boolean isCutShort() {
    return cutShort;
  }

  /** Whether it came after a log that was rotated by renaming, and has the same kind of name. */
  boolean succeeds(Log log) throws IOException {
    return log.renamed
        && !log.isLost()
        && found.stamp().modifiedMicros() > log.stamp.modifiedMicros()
        && log.isRotatedTo(shape)
        && isPlain();
  }

  /** Whether it holds exactly what has been seen of a log. */
  boolean isAllOf(Log log) throws IOException {
    return head().equals(log.head()) && end().equals(log.end);
  }

  /**
   * Whether every mark is in it.
   *
   * @throws NoSuchFileException if it has been truncated during this scan
   */
  boolean contains(List<Mark> marks) throws IOException {
    try (Content content = open()) {
      for (Mark mark : marks.stream().sorted(Comparator.comparingLong(Marks::start)).toList()) {
        if (!Marks.isIn(content, mark)) {
          if (isPlain() && !Marks.isIn(content, end())) {
            throw new NoSuchFileException(location);
          }
          return false;
        }
      }
      return true;
    }
  }

  private static int derivationOf(String fileName, List<Original> originals) {
    if (Compression.isArchiveName(fileName)) {
      return 3;
    }
    return originals.stream()
        .filter(original -> !original.isVague())
        .mapToInt(original -> fileName.startsWith(original.name()) ? 2 : 1)
        .max()
        .orElse(0);
  }

  private Content open(boolean gzipped) throws IOException {
    return Content.open(disk, found.path(), found.stamp().id(), gzipped);
  }
}
