package io.tailrace.agent.journal;

import io.tailrace.agent.health.Causes;
import io.tailrace.agent.host.DiskFile;
import io.tailrace.agent.storage.StateFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** An open segment, addressed by journal positions. */
final class SegmentFile implements AutoCloseable {
  private static final int SEARCH_BYTES = 64 << 10;
  private static final int COPY_BYTES = 1 << 20;

  private final StateFolder folder;
  private final Segment segment;
  private final DiskFile file;

  SegmentFile(StateFolder folder, Segment segment) throws IOException {
    this.folder = folder;
    this.segment = segment;
    file = folder.disk().open(path());
  }

  Segment segment() {
    return segment;
  }

  Path path() {
    return folder.resolve(segment.fileName());
  }

  long end() throws IOException {
    return segment.base() + file.size();
  }

  /** Null where the bytes are not an intact record. */
  @Nullable JournalRecord read(long position, long limit) throws IOException {
    try {
      return JournalRecord.read(file, segment.base(), position, limit);
    } catch (IOException e) {
      throw new IOException(
          "cannot read %s: %s. If the disk has lost it, move it away to go on without it"
              .formatted(path(), Causes.of(e)),
          e);
    }
  }

  /** Where the first intact record after some damage starts, or {@code limit}. */
  long skipDamage(long damage, long limit) throws IOException {
    long stop = Math.min(limit, end());
    for (long start = damage + 1; start < stop; start += SEARCH_BYTES) {
      ByteBuffer bytes = file.read(start - segment.base(), SEARCH_BYTES + Integer.BYTES - 1);
      for (int at = 0; at + Integer.BYTES <= bytes.limit(); at++) {
        if (bytes.getInt(at) == JournalRecord.MAGIC && read(start + at, limit) != null) {
          return start + at;
        }
      }
    }
    return limit;
  }

  /** Keeps a copy of damaged bytes, since the segment will be deleted. Returns its path. */
  Path keepDamage(long from, long to, String finder) throws IOException {
    Path kept =
        folder.damaged().resolve(segment.fileName() + "." + (from - segment.base()) + "." + finder);
    try (DiskFile copy = folder.disk().create(kept)) {
      copy(from, Math.min(to, end()), copy, 0);
    }
    return kept;
  }

  /** Writes bytes over themselves: a sync that once failed has left them looking clean. */
  void rewrite(long from, long to) throws IOException {
    copy(from, to, file, from - segment.base());
  }

  void append(JournalRecord record) throws IOException {
    record.writeTo(file, segment.base());
  }

  void truncate(long end) throws IOException {
    file.truncate(end - segment.base());
  }

  void sync() throws IOException {
    file.sync();
  }

  @Override
  public void close() {
    file.close();
  }

  private void copy(long from, long to, DiskFile target, long targetOffset) throws IOException {
    for (long start = from; start < to; start += COPY_BYTES) {
      int length = (int) Math.min(COPY_BYTES, to - start);
      target.write(targetOffset + start - from, file.read(start - segment.base(), length));
    }
  }
}
