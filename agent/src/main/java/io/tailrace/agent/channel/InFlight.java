package io.tailrace.agent.channel;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntConsumer;

/** The events that a sink was given and has not yet called safe, oldest first. */
final class InFlight {
  /** Holds no batch, since some sinks commit only after many minutes. */
  private static final class Entry {
    final int events;
    final IntConsumer receipt;
    int safe;

    Entry(int events, IntConsumer receipt) {
      this.events = events;
      this.receipt = receipt;
    }
  }

  private final Deque<Entry> entries = new ArrayDeque<>();

  boolean isEmpty() {
    return entries.isEmpty();
  }

  void add(Parcel parcel) {
    entries.add(new Entry(parcel.delivery().batch().events(), parcel.receipt()));
  }

  /** The sink will not count the newest parcel: it is safe as soon as those before it are. */
  void exemptNewest() {
    Entry newest = entries.getLast();
    newest.safe = newest.events;
    advance(0);
  }

  void advance(long events) {
    long left = events;
    while (!entries.isEmpty()) {
      Entry oldest = entries.element();
      int step = (int) Math.min(left, oldest.events - oldest.safe);
      oldest.safe += step;
      left -= step;
      if (oldest.safe < oldest.events) {
        if (step > 0) {
          oldest.receipt.accept(oldest.safe);
        }
        return;
      }
      entries.remove().receipt.accept(oldest.events);
    }
    if (left > 0) {
      throw new IllegalStateException("a sink counted " + left + " events that it was not given");
    }
  }

  void clear() {
    entries.clear();
  }
}
