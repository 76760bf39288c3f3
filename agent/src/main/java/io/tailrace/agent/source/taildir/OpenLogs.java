package io.tailrace.agent.source.taildir;

import io.tailrace.agent.host.Clock;
import io.tailrace.agent.source.taildir.file.Compression;
import io.tailrace.agent.source.taildir.file.Content;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.Marks;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.proto.taildir.Mark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The descriptors of logs, and what is seen through them. An open file cannot be taken away, nor
 * its inode reused, so files stay open for as long as the limit allows.
 */
final class OpenLogs implements AutoCloseable {
  /** The limit for files that have a name, and again for deleted ones. */
  static final int MOST_OPEN = 512;

  private static final Logger LOG = LoggerFactory.getLogger(OpenLogs.class);

  private final Disk disk;
  private final Catalog catalog;
  private final Clock clock;

  /** The least lately used comes first. */
  private final Map<Log, Content> named = new LinkedHashMap<>();

  private final Map<Log, Content> deleted = new HashMap<>();

  OpenLogs(Disk disk, Catalog catalog, Clock clock) {
    this.disk = disk;
    this.catalog = catalog;
    this.clock = clock;
  }

  Content open(Log log) throws IOException {
    return open(log, log.path());
  }

  /** Opens a log's file, which has perhaps been moved to {@code path}. */
  Content open(Log log, Path path) throws IOException {
    Content content = deleted.get(log);
    if (content != null) {
      return content;
    }
    content = named.remove(log);
    if (content == null) {
      content = Content.open(disk, path, log.stamp.id(), log.isCompressed());
      makeRoom();
    }
    named.put(log, content);
    return content;
  }

  boolean isOpen(Log log) {
    return named.containsKey(log) || deleted.containsKey(log);
  }

  int count() {
    return named.size() + deleted.size();
  }

  boolean holdsTooManyDeleted() {
    return deleted.size() > MOST_OPEN;
  }

  /** A deleted file is never closed to make room, since it could not be opened again. */
  void setDeleted(Log log, boolean isDeleted) {
    Content content = (isDeleted ? named : deleted).remove(log);
    if (content != null) {
      (isDeleted ? deleted : named).put(log, content);
    }
    log.deleted = isDeleted;
  }

  /**
   * Takes note of what has been added to a log's file.
   *
   * @return false if the file no longer holds the log
   */
  boolean observe(Log log) throws IOException {
    Content content = open(log);
    if (log.isCompressed()) {
      return true;
    }
    Stamp stamp = stampOf(log, content);
    Mark head = log.head();
    Mark end = log.end;
    long length = content.length();
    boolean grown = length > log.length();
    if (grown) {
      if (head.getLength() < Marks.WINDOW_BYTES) {
        head = Marks.head(content, Marks.start(head));
        length = content.length();
      }
      end = Marks.before(content, length);
    }
    // Checked last, so that a truncation at any moment before is noticed.
    boolean newHead = !head.equals(log.head());
    if (!isIntact(log, content) || (newHead && !isText(log, content, head))) {
      return false;
    }
    if (newHead && log.length() == 0) {
      catalog.edit(log).setFirstHead(head).setBegunAtMillis(clock.epochMillis());
    }
    if (newHead) {
      catalog.edit(log).setHead(head);
    }
    if (grown) {
      log.end = end;
      log.changedAt = clock.tickMillis();
    }
    if (grown || !stamp.equals(log.stamp)) {
      log.stamp = stamp;
      log.suspect = true;
      catalog.advanced(log);
    }
    return true;
  }

  /** Whether all that has been seen of a log is still in its file. */
  boolean isIntact(Log log, Content content) throws IOException {
    Mark tail = log.cursor.getTail();
    return log.isCompressed()
        || (Marks.isIn(content, log.end)
            && (log.head().equals(log.end) || Marks.isIn(content, log.head()))
            && (tail.equals(log.end) || Marks.isIn(content, tail)));
  }

  /** A check that is cheap enough to repeat many times a second. */
  boolean mayHaveChanged(Log log) {
    Content content = (log.deleted ? deleted : named).get(log);
    try {
      return content != null && content.fileSize() != log.stamp.size();
    } catch (IOException e) {
      return false;
    }
  }

  void close(Log log) {
    setDeleted(log, false);
    Content content = named.remove(log);
    try {
      if (content != null) {
        content.close();
      }
    } catch (IOException e) {
      LOG.debug("Cannot close a file that was only read", e);
    }
  }

  @Override
  public void close() {
    List.copyOf(deleted.keySet()).forEach(this::close);
    List.copyOf(named.keySet()).forEach(this::close);
  }

  /** A file that was empty when it was found may turn out to be an archive. */
  private static boolean isText(Log log, Content content, Mark head) throws IOException {
    return Marks.isIn(content, head)
        && (log.offset() > 0 || Compression.of(content, "") == Compression.NONE);
  }

  private Stamp stampOf(Log log, Content content) throws IOException {
    Stamp stamp;
    try {
      stamp = Stamp.ifAt(disk, log.path(), log.stamp.id());
    } catch (IOException folderClosedToUs) {
      stamp = null;
    }
    return stamp != null
        ? stamp
        : new Stamp(log.stamp.id(), content.fileSize(), log.stamp.modifiedMicros());
  }

  private void makeRoom() {
    if (named.size() >= MOST_OPEN) {
      close(
          named.keySet().stream()
              .filter(log -> log.unreadBytes() == 0)
              .findFirst()
              .orElseGet(() -> named.keySet().iterator().next()));
    }
  }
}
