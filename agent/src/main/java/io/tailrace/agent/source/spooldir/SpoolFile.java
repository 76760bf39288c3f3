package io.tailrace.agent.source.spooldir;

import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.source.taildir.file.Content;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.proto.spooldir.SpoolPosition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An open file of the folder, and how far it has been read. It is watched for changes throughout.
 */
final class SpoolFile {
  private static final Logger LOG = LoggerFactory.getLogger(SpoolFile.class);

  /** What has happened to a file since it was last looked at. */
  enum Change {
    NONE,
    /** It still holds what was read. */
    RESIZED,
    /** It holds something else, and is read from its start. */
    REWRITTEN
  }

  private final Content content;
  private final Map<String, String> headers;
  private final Bookmark bookmark = new Bookmark();
  private Path path;
  private Stamp stamp;
  private int checksum;
  private boolean done;
  private long busyUntil = Long.MIN_VALUE;

  SpoolFile(Path path, Stamp stamp, Content content, Map<String, String> headers) {
    this.path = path;
    this.stamp = stamp;
    this.content = content;
    this.headers = headers;
  }

  Path path() {
    return path;
  }

  Stamp stamp() {
    return stamp;
  }

  boolean isDone() {
    return done;
  }

  long unreadBytes() {
    return done ? 0 : Math.max(0, stamp.size() - bookmark.offset);
  }

  void movedTo(Path newPath) {
    path = newPath;
  }

  /** Goes on from a stored position, unless that was another file's. */
  boolean resume(SpoolPosition stored) throws IOException {
    boolean untouched =
        stamp.size() == stored.getSize() && stamp.modifiedMicros() == stored.getModifiedMicros();
    // A file that was done may have been deleted, and its inode used again.
    boolean grownAtMost = !stored.getDone() && stamp.id().equals(stored.getFileId());
    bookmark.offset = stored.getOffset();
    bookmark.records = stored.getRecords();
    checksum = stored.getChecksum();
    done = stored.getDone();
    if ((untouched || grownAtMost) && holdsWhatWasRead()) {
      return true;
    }
    restart();
    return false;
  }

  /** Skips what Flume has read. */
  void skipTo(long offset) throws IOException {
    if (offset > bookmark.offset && offset <= stamp.size()) {
      bookmark.offset = offset;
      bookmark.records = 0;
      checksum = bookmark.checksum(content);
    }
  }

  /** A file that has changed is left alone until {@code busyUntilIfChanged}. */
  Change look(long busyUntilIfChanged) throws IOException {
    long size = content.fileSize();
    boolean resized = size != stamp.size();
    if (done && !resized) {
      return Change.NONE;
    }
    stamp = new Stamp(stamp.id(), size, stamp.modifiedMicros());
    boolean rewritten = !holdsWhatWasRead();
    if (!resized && !rewritten) {
      return Change.NONE;
    }
    done = false;
    busyUntil = busyUntilIfChanged;
    if (rewritten) {
      restart();
    }
    return rewritten ? Change.REWRITTEN : Change.RESIZED;
  }

  /** Takes the time of the last change, so that the stored position knows the file again. */
  void restamp(Stamp seen) {
    if (seen.size() == stamp.size()) {
      stamp = seen;
    }
  }

  boolean isReadable(long tickMillis) {
    return !done && tickMillis >= busyUntil;
  }

  void read(Deserializer deserializer, BatchBuilder batch, long timeMillis) throws IOException {
    long offset = bookmark.offset;
    long records = bookmark.records;
    try {
      done =
          deserializer.read(
              new Deserializer.Input(content, stamp.size(), timeMillis, headers), bookmark, batch);
    } finally {
      checksum = bookmark.checksum(content);
    }
    if (!done && bookmark.offset == offset && bookmark.records == records) {
      throw new IOException("it holds less than its size says");
    }
  }

  SpoolPosition.Builder position() {
    return SpoolPosition.newBuilder()
        .setFileId(stamp.id())
        .setSize(stamp.size())
        .setModifiedMicros(stamp.modifiedMicros())
        .setOffset(bookmark.offset)
        .setRecords(bookmark.records)
        .setChecksum(checksum)
        .setDone(done);
  }

  void close() {
    try {
      content.close();
    } catch (IOException e) {
      LOG.debug("closing a file failed", e);
    }
  }

  private boolean holdsWhatWasRead() throws IOException {
    return bookmark.offset <= stamp.size() && bookmark.checksum(content) == checksum;
  }

  private void restart() {
    bookmark.offset = 0;
    bookmark.records = 0;
    checksum = 0;
    done = false;
  }
}
