package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.file.Marks;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.agent.source.taildir.scan.Original;
import io.tailrace.proto.taildir.Cursor;
import io.tailrace.proto.taildir.LogRecord;
import io.tailrace.proto.taildir.LogRecord.Role;
import io.tailrace.proto.taildir.LogRecordOrBuilder;
import io.tailrace.proto.taildir.Mark;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One generation of a log: bytes that only ever grow at their end. The file that holds them may be
 * renamed, and may be replaced by a copy or an archive.
 *
 * <p>What is stored changes only through the {@link Catalog}.
 */
final class Log {
  /** From this size on, equal bytes are taken to show that two files hold the same log. */
  static final int DISTINCTIVE_BYTES = 1024;

  /** How long a writer that has lost its file may still be expected to write to it. */
  static final long LINGER_MILLIS = 10_000;

  final long id;
  final Cursor firstCursor;
  Cursor cursor;
  Mark end;
  Stamp stamp;
  private final LogRecord.Builder record;
  private Path path;
  private String location;

  /** Null while the settings do not select the log, which is then remembered but not read. */
  @Nullable Map<String, String> headers;

  /** When it last grew or moved, in ticks. */
  long changedAt;

  /** Whether the next scan must check the content, since a stamp can miss a quick change. */
  boolean suspect = true;

  /** Whether its file has no name any more, and lives on only in our descriptor. */
  boolean deleted;

  /** Whether its path has been seen without it, so that what comes there next is another log. */
  boolean vacated;

  /** Whether its own file has been seen to leave the live name since the start. */
  boolean renamed;

  /** How far it is read before a later generation gets a turn; negative until there is one. */
  long precedenceEnd = -1;

  Log(long id, LogRecord.Builder record, Stamp stamp, Cursor cursor, Mark end) {
    this.id = id;
    this.record = record;
    this.stamp = stamp;
    this.firstCursor = cursor;
    this.cursor = cursor;
    this.end = end;
    path = PathText.decode(record.getLocation());
    location = PathText.of(path);
  }

  LogRecordOrBuilder record() {
    return record;
  }

  LogRecord.Builder editableRecord() {
    return record;
  }

  void moveTo(Path newPath) {
    path = newPath;
    location = PathText.of(newPath);
    record.setLocation(PathText.encode(newPath));
  }

  Path path() {
    return path;
  }

  /** The path as text. */
  String location() {
    return location;
  }

  String family() {
    return record.getFamily();
  }

  Mark head() {
    return record.getHead();
  }

  long offset() {
    return cursor.getTail().getEnd();
  }

  long length() {
    return end.getEnd();
  }

  long unreadBytes() {
    return headers == null || !isFollowed()
        ? 0
        : length() - Math.max(offset(), Marks.start(head()));
  }

  boolean isFollowed() {
    return record.getRole() == Role.FOLLOWED;
  }

  boolean isCompressed() {
    return record.getCompressed();
  }

  boolean isRotated() {
    return record.getRotatedAtMillis() != 0;
  }

  boolean isLost() {
    return record.getLostAtMillis() != 0;
  }

  /** Whether it was lost so lately that a copy is still awaited. */
  boolean isOrphan() {
    return isLost() && !record.getSettled();
  }

  /** Whether it is its family's newest generation, under the name that the program writes to. */
  boolean isLive() {
    return isFollowed() && !isRotated() && location.equals(family());
  }

  /** Whether a path ends in a rotated form of the family's name. */
  boolean isRotatedName(String otherPath) {
    String familyName = PathText.nameOf(family());
    return Original.allOf(PathText.nameOf(otherPath)).stream()
        .anyMatch(original -> original.name().equals(familyName));
  }

  /** Whether it shows that its family's rotations give names of this shape. */
  boolean isRotatedTo(String shape) {
    boolean generation =
        isFollowed() ? isRotated() : (record.getRole() == Role.COPY && isCompressed());
    return generation
        && !location.equals(family())
        && Original.shapeOf(PathText.nameOf(location)).equals(shape);
  }

  /** Whether it is read from a plain file, to which a program can add. */
  boolean canGrow() {
    return isFollowed() && !isLost() && !isCompressed();
  }
}
