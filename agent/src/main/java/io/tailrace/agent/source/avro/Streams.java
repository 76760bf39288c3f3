package io.tailrace.agent.source.avro;

import com.google.protobuf.ByteString;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.source.Intake;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells new batches from repeats. Each stream's last position is the source's progress, so it is
 * stored in the same record as the batch: key, the stream; value, a version byte and an int64.
 *
 * <p>Every connection sends a stream in order, from no later than its first unacknowledged batch.
 * So connections may overlap freely, until a stream is forgotten: from then on, a batch that was
 * stuck in an older connection would look new, and such connections are fenced off.
 */
final class Streams {
  private static final byte VERSION = 1;

  private final JournalWriter journal;

  /** For each forgotten stream, the newest connection at the time. */
  private final Map<String, Long> fences = new HashMap<>();

  Streams(JournalWriter journal) throws IOException {
    this.journal = journal;
    for (Map.Entry<String, ByteString> entry : journal.progress().entrySet()) {
      byte version = entry.getValue().byteAt(0);
      if (version > VERSION && !entry.getKey().equals(Intake.PROGRESS_KEY)) {
        throw new IOException(
            "its senders' positions have format %d, but this agent reads only up to %d: run the newer Tailrace that wrote them"
                .formatted(version, VERSION));
      }
    }
  }

  boolean isFenced(String stream, long connection) {
    return connection <= fences.getOrDefault(stream, -1L);
  }

  boolean isRepeat(Delivery delivery) {
    ByteString last = journal.progress().get(delivery.stream());
    return last != null && delivery.position() <= last.asReadOnlyByteBuffer().getLong(1);
  }

  void append(Delivery delivery) throws JournalException {
    ByteBuffer position = ByteBuffer.allocate(1 + Long.BYTES);
    position.put(VERSION).putLong(delivery.position()).flip();
    journal.append(delivery.batch(), Map.of(delivery.stream(), ByteString.copyFrom(position)));
  }

  /** Returns whether anything was appended. */
  boolean forget(String stream, long newestConnection) throws JournalException {
    if (!journal.progress().containsKey(stream)) {
      return false;
    }
    fences.put(stream, newestConnection);
    journal.append(null, Map.of(stream, ByteString.EMPTY));
    return true;
  }

  /** Drops the fences that no open connection is behind. */
  void prune(long oldestConnection) {
    fences.values().removeIf(newestFenced -> newestFenced < oldestConnection);
  }
}
