package io.tailrace.agent.channel;

import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Backoff;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.sink.SinkContext;
import io.tailrace.agent.sink.SinkFactory;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.state.SinkState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What failed, killed and replaced sinks left unfinished. It is recovered in the background, with
 * the settings that it was written under, so new events wait for no lease and no old destination.
 */
final class Leftovers implements AutoCloseable {
  private static final String PROBLEM = "recovery";
  private static final long WAITING_STEP_MILLIS = 200;

  /**
   * Files that hold no events, under settings that have left the plan, may never have been made. A
   * drain or a pause waits this long for them.
   */
  private static final long WAITED_FOR_MILLIS = 20_000;

  /** After this long they are given up. */
  private static final long TRIED_FOR_MILLIS = 3_600_000;

  private final ChannelSpec channel;
  private final Host host;
  private final List<Leftover> leftovers = new ArrayList<>();

  Leftovers(ChannelSpec channel, Host host) {
    this.channel = channel;
    this.host = host;
  }

  void add(SinkState state) {
    leftovers.add(new Leftover(state));
  }

  List<SinkState> states() {
    return leftovers.stream().map(leftover -> leftover.left).toList();
  }

  long countFor(Component sink) {
    return leftovers.stream().filter(leftover -> leftover.left.getSink().equals(sink)).count();
  }

  /** Whether nothing is left that is worth waiting for. */
  boolean areDone() {
    return leftovers.stream().allMatch(leftover -> leftover.isFutile(WAITED_FOR_MILLIS));
  }

  /** Whether any of it may hold events that count as delivered. */
  boolean mayHoldEvents() {
    return leftovers.stream().anyMatch(leftover -> leftover.holdsEvents);
  }

  /** Whether some recovery is likely to end soon. */
  boolean areProgressing() {
    return leftovers.stream().anyMatch(leftover -> !leftover.failing);
  }

  /** Returns how many milliseconds may pass before the next call. */
  long poll() {
    long pause = Long.MAX_VALUE;
    for (Leftover leftover : List.copyOf(leftovers)) {
      pause = Math.min(pause, leftover.poll());
    }
    return pause;
  }

  @Override
  public void close() {
    leftovers.forEach(leftover -> leftover.health.withdraw());
  }

  private final class Leftover {
    private final SinkState left;
    private final Health health = channel.health().scope();
    private final Backoff backoff = new Backoff(host);
    private @Nullable Background<Boolean> attempt;
    private long waitUntil = host.clock().tickMillis();
    private boolean failing;
    private int failures;
    private long failingSince;
    private volatile boolean holdsEvents = true;

    Leftover(SinkState left) {
      this.left = left;
    }

    long poll() {
      if (attempt == null) {
        long wait = Math.max(backoff.remainingMillis(), waitUntil - host.clock().tickMillis());
        if (wait > 0) {
          return wait;
        }
        Component sink = settingsToTry();
        attempt = new Background<>(host.scheduler(), () -> recover(sink), channel.wake());
      }
      if (!attempt.isDone()) {
        return Long.MAX_VALUE;
      }
      attempt.then(this::returned, this::failed);
      attempt = null;
      return 0;
    }

    /** The plan's own take turns with the old ones, whose login may be what was corrected. */
    private Component settingsToTry() {
      List<Component> candidates = new ArrayList<>(List.of(left.getSink()));
      channel.plan().getSinksList().stream()
          .filter(sink -> sink.getType().equals(left.getSink().getType()))
          .forEach(candidates::add);
      return candidates.get(failures % candidates.size());
    }

    private boolean recover(Component sink) throws IOException {
      SinkContext context = SinkContext.of(sink, health, host, channel.wake());
      SinkFactory factory = channel.sinkFactories().apply(sink.getType());
      holdsEvents = factory.holdsEvents(left.getState());
      return factory.recover(context, left.getState());
    }

    boolean isFutile(long patienceMillis) {
      return failing
          && !holdsEvents
          && host.clock().tickMillis() - failingSince >= patienceMillis
          && channel.plan().getSinksList().stream()
              .noneMatch(sink -> sink.getSettingsMap().equals(left.getSink().getSettingsMap()));
    }

    private void returned(boolean done) {
      failing = false;
      health.clear(PROBLEM);
      waitUntil = host.clock().tickMillis() + WAITING_STEP_MILLIS;
      if (done) {
        end();
      }
    }

    private void end() {
      health.withdraw();
      leftovers.remove(this);
    }

    private void failed(Throwable failure) {
      if (!failing) {
        failingSince = host.clock().tickMillis();
      }
      failing = true;
      failures++;
      backoff.failed();
      String sink = left.getSink().getName();
      if (isFutile(TRIED_FOR_MILLIS)) {
        end();
      } else if (isFutile(0)) {
        health.notice(
            PROBLEM,
            "cannot look for hidden files that %s may have begun; they hold nothing that counts: %s"
                .formatted(sink, Causes.of(failure)));
      } else {
        health.problem(
            PROBLEM,
            Causes.kindOf(failure),
            "cannot yet finish the files that %s left open: %s"
                .formatted(sink, Causes.of(failure)));
      }
    }
  }
}
