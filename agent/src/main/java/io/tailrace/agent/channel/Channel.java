package io.tailrace.agent.channel;

import io.tailrace.agent.health.Health;
import io.tailrace.agent.health.Metric;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.journal.Journal;
import io.tailrace.agent.sink.Sink;
import io.tailrace.agent.supervision.Task;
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

  private final ChannelSpec spec;
  private final Host host;
  private final Health health;
  private final List<SinkSlot> slots;
  private final Books books;
  private final Pins pins;
  private final Retries retries;
  private final Dispatcher dispatcher;
  private long nextLetterCheck;
  private OptionalLong finishDeadline = OptionalLong.empty();

  private Channel(ChannelSpec spec, Host host, Health health) throws IOException {
    this.spec = spec;
    this.host = host;
    this.health = health;
    slots =
        spec.plan().getSinksList().stream().map(sink -> new SinkSlot(sink, spec, host)).toList();
    books = new Books(spec, slots, host, health);
    pins = new Pins(spec.folder().child("pinned"), health);
    retries = new Retries(new DeadLetterFolder(spec.folder()), spec, host, health);
    dispatcher =
        new Dispatcher(slots, books, pins, new Turns(slots, spec.plan().getPolicy(), host));
    nextLetterCheck = host.clock().tickMillis();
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
    checkLetters();
    books.feeds().refresh(journals());
    long pause = Math.min(books.leftovers().poll(), dispatcher.attend(true));
    if (dispatcher.dispatch()) {
      pause = 0;
    }
    pause = Math.min(pause, books.storeLazily());
    long backlog = books.feeds().backlogEvents();
    health.set(Metric.BACKLOG_EVENTS, backlog);
    health.set(Metric.BACKLOG_BYTES, backlog == 0 ? 0 : books.feeds().backlogBytes());
    if (spec.onDrained().isPresent() && isDrained()) {
      spec.onDrained().get().run();
    }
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
    books.leftovers().poll();
    boolean waiting = !books.inFlight().isEmpty() || books.leftovers().areProgressing();
    if (waiting && host.clock().tickMillis() < finishDeadline.getAsLong()) {
      return false;
    }
    for (SinkSlot slot : slots) {
      dispatcher.close(slot, true);
    }
    books.store();
    return true;
  }

  @Override
  public void close() {
    slots.forEach(SinkSlot::close);
    books.close();
    retries.close();
    health.withdraw();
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
    if (now >= nextLetterCheck) {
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

  private boolean isDrained() throws IOException {
    if (!books.feeds().areHandedOut() || !pins.isEmpty()) {
      return false;
    }
    finishSinks();
    books.store();
    return books.feeds().backlogEvents() == 0
        && books.leftovers().isEmpty()
        && slots.stream().allMatch(slot -> slot.state().isEmpty())
        && new DeadLetterFolder(spec.folder()).isEmpty();
  }

  private void finishSinks() throws IOException {
    for (SinkSlot slot : slots) {
      dispatcher.call(slot, Sink::finish);
    }
  }
}
