package io.tailrace.agent.source;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.proto.plan.Component;
import io.tailrace.topology.component.RateLimit;
import io.tailrace.topology.setting.Settings;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Holds a source to its rate limit. What the source appends is paid for afterwards, so no event is
 * too large, and none is refused once it has been read.
 *
 * <p>While it owes a little, the source is not polled, which its clients see only as a delay. While
 * it owes much, it is polled as if its journal were full, so that it still follows rotations and
 * keeps its place in a Kafka group. Only the source's thread may call it, but any may ask for the
 * size of a batch.
 */
public final class Throttle {
  private static final String NOTICE = "rate";
  private static final long NOTICE_AFTER_MILLIS = 2_000;
  private static final long LONGEST_PAUSE_MILLIS = 2_000;

  /** How much unused time can be made up for, such as that of a late wake-up. */
  private static final long SAVED_MILLIS = 250;

  private static final int BATCHES_PER_SECOND = 32;

  private final Clock clock;
  private final Health health;
  private final Supplier<Component> planned;
  private Component followed = Component.getDefaultInstance();
  private volatile Optional<Long> bytesPerSecond = Optional.empty();
  private double owedBytes;
  private long settledAt;
  private long restedAt;

  /**
   * @param planned the source as it is now planned. A new limit holds for what is owed already
   */
  public Throttle(Supplier<Component> planned, Clock clock, Health health) {
    this.planned = planned;
    this.clock = clock;
    this.health = health;
    follow(planned.get());
  }

  /** Lets a source that stops store all that it holds. */
  public void lift() {
    follow(Component.getDefaultInstance());
  }

  /** Comes before each poll, and returns how many milliseconds that must wait. */
  public long pauseMillis() {
    follow(planned.get());
    if (bytesPerSecond.isEmpty()) {
      return 0;
    }
    long now = clock.tickMillis();
    owedBytes -= bytesIn(now - settledAt);
    settledAt = now;
    if (owedBytes <= -bytesIn(SAVED_MILLIS)) {
      owedBytes = -bytesIn(SAVED_MILLIS);
      restedAt = now;
      health.clear(NOTICE);
    } else if (now - restedAt >= NOTICE_AFTER_MILLIS) {
      String limit = Settings.of(followed).text(RateLimit.BYTES_PER_SECOND);
      health.notice(NOTICE, Cause.RATE_LIMITED, "its rateLimit of " + limit + " holds input back");
    }
    return owedBytes <= 0 || owesMuch() ? 0 : (long) Math.ceil(owedBytes / bytesIn(1));
  }

  /** The journal, as the source is to see it. */
  public JournalWriter around(JournalWriter journal) {
    return new JournalWriter() {
      @Override
      public String id() {
        return journal.id();
      }

      @Override
      public Map<String, ByteString> progress() {
        return journal.progress();
      }

      @Override
      public boolean hasRoom() {
        return journal.hasRoom() && !owesMuch();
      }

      @Override
      public int batchBytes() {
        long share = bytesPerSecond.orElse(Long.MAX_VALUE) / BATCHES_PER_SECOND;
        return (int) Math.min(journal.batchBytes(), share);
      }

      @Override
      public boolean rebuildsBatches() {
        return journal.rebuildsBatches();
      }

      @Override
      public void append(@Nullable Batch batch, Map<String, ByteString> changes)
          throws JournalException {
        journal.append(batch, changes);
        owedBytes += batch == null ? 0 : batch.bodyBytes();
      }

      @Override
      public void sync() throws JournalException {
        journal.sync();
      }
    };
  }

  private void follow(Component source) {
    if (source.equals(followed)) {
      return;
    }
    Optional<Long> limit = Settings.of(source).find(RateLimit.BYTES_PER_SECOND);
    if (limit.isEmpty() || bytesPerSecond.isEmpty()) {
      owedBytes = 0;
      settledAt = clock.tickMillis();
      restedAt = settledAt;
      health.clear(NOTICE);
    }
    followed = source;
    bytesPerSecond = limit;
  }

  private boolean owesMuch() {
    return bytesPerSecond.isPresent() && owedBytes > bytesIn(LONGEST_PAUSE_MILLIS);
  }

  private double bytesIn(long millis) {
    return bytesPerSecond.orElseThrow() / 1e3 * millis;
  }
}
