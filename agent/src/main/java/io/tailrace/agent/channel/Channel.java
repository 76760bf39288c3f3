package io.tailrace.agent.channel;

import com.google.common.collect.ImmutableList;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.journal.Journal;
import io.tailrace.agent.sink.Sink;
import io.tailrace.agent.supervision.Task;
import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Takes events from journals to sinks. One thread owns the cursors, the sinks and the disk state.
 */
public final class Channel implements Task {
  private static final long LETTER_CHECK_MILLIS = 1_000;
  private static final long LONGEST_LETTER_CHECK_MILLIS = 30_000;
  private static final long FINISH_MILLIS = 3_000;
  private static final long LAST_RECOVERY_MILLIS = 20_000;

  private final ChannelSpec spec;
  private final Host host;
  private final Health health;
  private final Slots slots;
  private final Books books;
  private final DeadLetterFolder letters;
  private final Retries retries;
  private final Doubts doubts;
  private final Turns turns;
  private final Dispatcher dispatcher;
  private final Witness witness;
  private final long startedAt;
  private Standing standing = new Standing.Starting();
  private long nextLetterCheck;
  private OptionalLong finishDeadline = OptionalLong.empty();

  private Channel(ChannelSpec spec, Host host, Health health) throws IOException {
    this.spec = spec;
    this.host = host;
    this.health = health;
    slots = new Slots(spec, host);
    books = new Books(spec, slots.planned(), host, health);
    letters = new DeadLetterFolder(spec.folder());
    retries = new Retries(letters, spec, host, health);
    doubts = new Doubts(books, retries, health);
    turns = new Turns(slots, spec.plan().getPolicy(), host);
    dispatcher = new Dispatcher(slots, books, turns);
    witness = new Witness(spec.trail(), books, retries, slots, dispatcher);
    startedAt = host.clock().tickMillis();
    nextLetterCheck = startedAt;
    if (spec.plan().getSinksCount() == 0 && !spec.plan().getUnrouted().isEmpty()) {
      health.problem("unrouted", Cause.NO_RECEIVER, spec.plan().getUnrouted());
    }
  }

  /** Goes on from the channel's stored checkpoint. */
  public static Channel open(ChannelSpec spec, Host host) throws IOException {
    Health health = spec.health().scope();
    try {
      return new Channel(spec, host, health);
    } catch (IOException e) {
      health.withdraw();
      throw e;
    }
  }

  @Override
  public long poll() throws IOException {
    boolean starting = standing instanceof Standing.Starting;
    if (starting) {
      doubts.rerouteReleased();
    }
    checkLetters();
    books.feeds().refresh(journals());
    doubts.pinForDeparted();
    if (starting) {
      doubts.report();
      witness.note();
      stand(new Standing.Running());
    }
    long pause = standing instanceof Standing.Paused ? Long.MAX_VALUE : books.leftovers().poll();
    pause = Math.min(pause, dispatcher.attend(true));
    answerReleases();
    // Also beforehand, since a write may hang.
    reportBacklog();
    witness.note();
    witness.answer();
    if (dispatcher.dispatch()) {
      pause = 0;
    }
    pause = Math.min(pause, books.storeLazily());
    reportBacklog();
    doubts.report();
    Standing now = currentStanding();
    witness.note();
    stand(now);
    return pause;
  }

  /** Hands out nothing more, and gives the sinks a moment to settle what they have. */
  @Override
  public boolean finish() throws IOException {
    if (finishDeadline.isEmpty()) {
      finishSinks();
      finishDeadline = OptionalLong.of(host.clock().tickMillis() + FINISH_MILLIS);
    }
    dispatcher.attend(false);
    if (!(standing instanceof Standing.Paused)) {
      books.leftovers().poll();
    }
    boolean waiting = !books.inFlight().isEmpty() || books.leftovers().areProgressing();
    if (waiting && host.clock().tickMillis() < finishDeadline.getAsLong()) {
      return false;
    }
    for (SinkSlot slot : slots.all()) {
      dispatcher.close(slot, true);
    }
    books.store();
    witness.note();
    return true;
  }

  @Override
  public void close() {
    health.whileHeldUp(() -> {});
    slots.all().forEach(SinkSlot::close);
    books.close();
    retries.close();
    health.withdraw();
  }

  private void reportBacklog() {
    long backlog = books.feeds().backlogEvents();
    health.set(Metric.BACKLOG_EVENTS, backlog);
    health.set(Metric.BACKLOG_BYTES, backlog == 0 ? 0 : books.feeds().backlogBytes());
    health.setWaitingSince(books.feeds().waitingSinceTick());
    List<Feed> feeds = ImmutableList.copyOf(books.feeds().all());
    health.whileHeldUp(
        () -> {
          health.set(Metric.BACKLOG_EVENTS, 0);
          health.set(Metric.BACKLOG_BYTES, 0);
          feeds.forEach(feed -> feed.addPresentBacklogTo(health));
        });
  }

  private Map<String, Journal> journals() {
    Map<String, Journal> journals = spec.journals().get();
    if (retries.journal().isEmpty()) {
      return journals;
    }
    Map<String, Journal> all = new HashMap<>(journals);
    all.put(Retries.SOURCE, retries.journal().get());
    return all;
  }

  private void checkLetters() throws IOException {
    long now = host.clock().tickMillis();
    if (now >= nextLetterCheck && !spec.plan().getDiscard()) {
      if (retries.poll()) {
        spec.wake().run();
      } else {
        // A millisecond more for each letter keeps a huge folder from slowing the other events.
        nextLetterCheck =
            now
                + LETTER_CHECK_MILLIS
                + Math.min(books.deadLetters().report(), LONGEST_LETTER_CHECK_MILLIS);
      }
    }
  }

  private void answerReleases() throws IOException {
    for (Release release : spec.releases()) {
      boolean dialling = turns.isEarly() && slots.all().stream().anyMatch(SinkSlot::isUntried);
      if (!dialling && doubts.canAnswer(release) && spec.releases().remove(release)) {
        try {
          doubts.answer(release, slots::reach);
        } finally {
          release.end();
        }
        books.feeds().refresh(journals());
      }
    }
  }

  private void stand(Standing now) {
    standing = now;
    spec.onStanding().accept(now);
  }

  private Standing currentStanding() throws IOException {
    if (spec.plan().getDiscard()) {
      return isDiscardable() ? discarded() : new Standing.Running();
    }
    if (spec.draining() && isDrained()) {
      return new Standing.Drained();
    }
    if (spec.plan().getPaused() && books.leftovers().areDone()) {
      // Or a restart would go through the recovery again.
      books.store();
      return new Standing.Paused();
    }
    return new Standing.Running();
  }

  /** Files that were left open hold delivered events, so they get one more chance. */
  private boolean isDiscardable() {
    return books.feeds().areComplete()
        && (!books.leftovers().areProgressing()
            || host.clock().tickMillis() - startedAt >= LAST_RECOVERY_MILLIS);
  }

  private Standing discarded() throws IOException {
    long events =
        books.feeds().backlogEvents()
            + books.pins().events(receiver -> true)
            + letters.countEvents();
    return new Standing.Discarded(events, !books.leftovers().areDone());
  }

  private boolean isDrained() throws IOException {
    if (!books.feeds().areHandedOut() || !books.pins().isEmpty()) {
      return false;
    }
    finishSinks();
    books.store();
    return books.feeds().backlogEvents() == 0
        && books.leftovers().areDone()
        && slots.planned().stream().allMatch(slot -> slot.state().isEmpty())
        && letters.isEmpty();
  }

  private void finishSinks() throws IOException {
    for (SinkSlot slot : slots.planned()) {
      dispatcher.call(slot, Sink::finish);
    }
  }
}
