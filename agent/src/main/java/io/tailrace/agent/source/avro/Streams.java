package io.tailrace.agent.source.avro;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.protobuf.ByteString;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.source.Intake;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells new batches from repeats. Each stream's last position is the source's progress, so it is
 * stored in the same record as the batch: key, the stream, and after a space its sender's name if
 * it proved one; value, a version byte, and the position and the time as int64s.
 *
 * <p>Every connection sends a stream in order, from no later than its first unacknowledged batch.
 * So connections may overlap freely, until a stream is forgotten: from then on, a batch that was
 * stuck in an older connection would look new, and such connections are fenced off.
 */
final class Streams {
  /** Senders without TLS have no names, and count as one. */
  static final int MOST_OF_A_SENDER = 25_000;

  static final int MOST = 100_000;

  /** A sender that is gone for good never forgets its streams. At a limit, these make room. */
  static final Duration ABANDONED = Duration.ofDays(7);

  private static final byte VERSION = 1;
  private static final int POSITION_OFFSET = 1;
  private static final int TIME_OFFSET = POSITION_OFFSET + Long.BYTES;
  private static final long SWEEP_MILLIS = 60_000;

  private final JournalWriter journal;
  private final Clock clock;
  private final Multiset<String> counts = HashMultiset.create();
  private final Map<String, Fences> fences = new HashMap<>();
  private long nextSweep = Long.MIN_VALUE;
  private long prunedFor;

  Streams(JournalWriter journal, Clock clock) throws IOException {
    this.journal = journal;
    this.clock = clock;
    for (Map.Entry<String, ByteString> entry : journal.progress().entrySet()) {
      byte version = entry.getValue().byteAt(0);
      if (version > VERSION && !entry.getKey().equals(Intake.PROGRESS_KEY)) {
        throw new IOException(
            "its senders' positions have format %d, but this agent reads only up to %d: run the newer Tailrace that wrote them"
                .formatted(version, VERSION));
      }
    }
    recount();
  }

  /** For when the progress has gone back. */
  void recount() {
    counts.clear();
    journal.progress().keySet().stream()
        .filter(key -> !key.equals(Intake.PROGRESS_KEY))
        .forEach(key -> counts.add(senderOf(key)));
  }

  boolean isFenced(String sender, String stream, long connection) {
    Fences own = fences.get(sender);
    return own != null
        && connection <= Math.max(own.forAll, own.byStream.getOrDefault(stream, -1L));
  }

  /** A sender that was standalone, and so had no name, goes on with its streams once adopted. */
  boolean isRepeat(String sender, Delivery delivery) {
    Map<String, ByteString> progress = journal.progress();
    ByteString last =
        progress.getOrDefault(key(sender, delivery.stream()), progress.get(delivery.stream()));
    return last != null
        && delivery.position() <= last.asReadOnlyByteBuffer().getLong(POSITION_OFFSET);
  }

  /** Returns false, and appends no events, if the stream is new and past a limit. */
  boolean append(String sender, Delivery delivery) throws JournalException {
    String key = key(sender, delivery.stream());
    boolean isNew = !journal.progress().containsKey(key);
    if (isNew && !makeRoom(sender)) {
      return false;
    }
    ByteBuffer value = ByteBuffer.allocate(TIME_OFFSET + Long.BYTES);
    value.put(VERSION).putLong(delivery.position()).putLong(clock.epochMillis()).flip();
    journal.append(delivery.batch(), Map.of(key, ByteString.copyFrom(value)));
    if (isNew) {
      counts.add(sender);
    }
    return true;
  }

  /** Returns whether anything was appended. */
  boolean forget(String sender, String stream, long newestConnection) throws JournalException {
    if (!journal.progress().containsKey(key(sender, stream))) {
      return false;
    }
    fences.computeIfAbsent(sender, name -> new Fences()).add(stream, newestConnection);
    journal.append(null, Map.of(key(sender, stream), ByteString.EMPTY));
    counts.remove(sender);
    return true;
  }

  /** Drops the fences that no open connection is behind. */
  void prune(long oldestConnection) {
    if (oldestConnection != prunedFor) {
      prunedFor = oldestConnection;
      fences.values().removeIf(own -> own.prune(oldestConnection));
    }
  }

  private boolean makeRoom(String sender) throws JournalException {
    if (!hasRoom(sender) && clock.tickMillis() >= nextSweep) {
      nextSweep = clock.tickMillis() + SWEEP_MILLIS;
      dropAbandoned(sender);
    }
    return hasRoom(sender);
  }

  private boolean hasRoom(String sender) {
    return counts.count(sender) < MOST_OF_A_SENDER && journal.progress().size() < MOST;
  }

  /** At its own limit, a sender costs no other its entries. */
  private void dropAbandoned(String sender) throws JournalException {
    boolean everyones = journal.progress().size() >= MOST;
    long cutoff = clock.epochMillis() - ABANDONED.toMillis();
    Map<String, ByteString> dropped = new HashMap<>();
    journal
        .progress()
        .forEach(
            (key, value) -> {
              if (!key.equals(Intake.PROGRESS_KEY)
                  && (everyones || senderOf(key).equals(sender))
                  && value.asReadOnlyByteBuffer().getLong(TIME_OFFSET) < cutoff) {
                dropped.put(key, ByteString.EMPTY);
              }
            });
    if (!dropped.isEmpty()) {
      journal.append(null, dropped);
      recount();
    }
  }

  /** A stream's name has no space, so no sender can spell another's key. */
  private static String key(String sender, String stream) {
    return sender.isEmpty() ? stream : stream + " " + sender;
  }

  private static String senderOf(String key) {
    int space = key.indexOf(' ');
    return space < 0 ? "" : key.substring(space + 1);
  }

  /** For each stream that one sender has forgotten, the newest connection at the time. */
  private static final class Fences {
    private final Map<String, Long> byStream = new HashMap<>();
    private long forAll = -1;

    /** Too many become one, which only makes that sender reconnect. */
    void add(String stream, long newestConnection) {
      byStream.put(stream, newestConnection);
      if (byStream.size() > MOST_OF_A_SENDER) {
        byStream.clear();
        forAll = newestConnection;
      }
    }

    /** Returns whether none is left. */
    boolean prune(long oldestConnection) {
      byStream.values().removeIf(newestFenced -> newestFenced < oldestConnection);
      return byStream.isEmpty() && forAll < oldestConnection;
    }
  }
}
