package io.tailrace.agent.source.spooldir;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.proto.spooldir.SpoolPosition;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The positions in the source's progress, and the record that stores their changes with the events.
 */
final class Positions {
  private static final int VERSION = 1;

  /** The key of a count of records, which tells whether the last outlived a failure. */
  private static final String COUNT = "records";

  private final JournalWriter journal;
  private final Map<String, ByteString> changes = new HashMap<>();
  private @Nullable Batch unstored;

  /** Throws if the progress is of a newer format. */
  Positions(JournalWriter journal) throws IOException {
    this.journal = journal;
    for (Path file : files()) {
      of(file);
    }
  }

  /** The files that have a stored position. */
  List<Path> files() {
    return journal.progress().keySet().stream()
        .filter(key -> key.startsWith("/"))
        .map(PathText::decode)
        .toList();
  }

  /** With the changes that are not yet stored. */
  Optional<SpoolPosition> of(Path file) throws IOException {
    String key = PathText.encode(file);
    return parse(changes.getOrDefault(key, journal.progress().get(key)));
  }

  Optional<SpoolPosition> stored(Path file) throws IOException {
    return parse(journal.progress().get(PathText.encode(file)));
  }

  private static Optional<SpoolPosition> parse(@Nullable ByteString stored) throws IOException {
    if (stored == null || stored.isEmpty()) {
      return Optional.empty();
    }
    SpoolPosition position = SpoolPosition.parseFrom(stored);
    if (position.getVersion() != VERSION) {
      throw new IOException(
          "the stored positions have format %d, and this agent reads only %d"
              .formatted(position.getVersion(), VERSION));
    }
    return Optional.of(position);
  }

  void put(SpoolFile file) {
    changes.put(
        PathText.encode(file.path()), file.position().setVersion(VERSION).build().toByteString());
  }

  void remove(Path file) {
    changes.put(PathText.encode(file), ByteString.EMPTY);
  }

  /**
   * Stores the changes and the events in one record. After a failure, call this before all else.
   */
  void store(BatchBuilder events) throws JournalException {
    if (!events.isEmpty()) {
      unstored = events.build();
    }
    if (unstored != null || !changes.isEmpty()) {
      ByteString count = journal.progress().getOrDefault(COUNT, ByteString.copyFromUtf8("0"));
      changes.put(
          COUNT, ByteString.copyFromUtf8(Long.toString(Long.parseLong(count.toStringUtf8()) + 1)));
      journal.append(unstored, Map.copyOf(changes));
      journal.sync();
      forgetRecord();
    }
  }

  /** False while a failure keeps something from the journal. */
  boolean areStored() {
    return unstored == null && changes.isEmpty();
  }

  /** The journal has gone back to what is on its disk, which may include the last record. */
  void rewind() {
    if (changes.containsKey(COUNT)
        && Objects.equals(changes.get(COUNT), journal.progress().get(COUNT))) {
      forgetRecord();
    }
  }

  private void forgetRecord() {
    unstored = null;
    changes.clear();
  }
}
