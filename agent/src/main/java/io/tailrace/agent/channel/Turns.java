package io.tailrace.agent.channel;

import io.tailrace.agent.host.Host;
import io.tailrace.proto.plan.ChannelPlan;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** Decides which of a channel's sinks should get events now. One has the turn at a time. */
final class Turns {
  private static final long TURN_BYTES = 8L << 20;
  private static final long TURN_MILLIS = 100;

  /** How long a start waits for sinks that do not answer, where others could take their events. */
  private static final long FIRST_TRY_MILLIS = 3_000;

  private final Slots slots;
  private final List<SinkSlot> planned;
  private final long startedAt;
  private final ChannelPlan.Policy policy;
  private final Host host;
  private int holder;
  private long turnBytes;
  private long turnStart;

  Turns(Slots slots, ChannelPlan.Policy policy, Host host) {
    this.slots = slots;
    planned = slots.planned();
    startedAt = host.clock().tickMillis();
    this.policy = policy;
    this.host = host;
    // At random, so that the senders of a fleet do not all start on the same receiver.
    holder = planned.isEmpty() ? 0 : host.random().nextInt(planned.size());
  }

  /** Whether a sink that is not connected may only be slow to start. */
  boolean isEarly() {
    return host.clock().tickMillis() - startedAt < FIRST_TRY_MILLIS;
  }

  /**
   * @param receiverInDoubt the receiver that may already have the next events, or empty
   * @param hasPins whether batches wait for a receiver
   */
  Optional<SinkSlot> preferred(String receiverInDoubt, Predicate<String> hasPins) {
    for (SinkSlot slot : slots.all()) {
      String receiver = slot.receiver();
      boolean inDoubt = receiver.equals(receiverInDoubt) && slots.isPlanned(slot);
      if (!receiver.isEmpty() && (inDoubt || hasPins.test(receiver))) {
        return Optional.of(slot);
      }
    }
    if (!receiverInDoubt.isEmpty() && planned.stream().anyMatch(SinkSlot::isUntried)) {
      return Optional.empty();
    }
    return policy == ChannelPlan.Policy.BALANCE ? nextInLine() : firstThatWorks();
  }

  void wrote(SinkSlot slot, int bytes) {
    int index = planned.indexOf(slot);
    if (index < 0) {
      return;
    }
    if (index != holder || turnBytes == 0) {
      holder = index;
      turnBytes = 0;
      turnStart = host.clock().tickMillis();
    }
    turnBytes += bytes;
  }

  private Optional<SinkSlot> firstThatWorks() {
    return planned.stream()
        .filter(slot -> slot.isConnected() || slot.isUntried())
        .findFirst()
        .filter(SinkSlot::isConnected);
  }

  private Optional<SinkSlot> nextInLine() {
    boolean over =
        turnBytes >= TURN_BYTES
            || (turnBytes > 0 && host.clock().tickMillis() - turnStart >= TURN_MILLIS);
    int rank = rankInService();
    for (int ahead = 0; ahead < planned.size(); ahead++) {
      SinkSlot slot = planned.get((holder + ahead + (over ? 1 : 0)) % planned.size());
      if (slot.isConnected() && slot.plan().getRank() == rank) {
        return Optional.of(slot);
      }
    }
    return Optional.empty();
  }

  private int rankInService() {
    boolean early = isEarly();
    int lowest = Integer.MAX_VALUE;
    for (SinkSlot slot : planned) {
      if (slot.isConnected() || (early && slot.isUntried())) {
        lowest = Math.min(lowest, slot.plan().getRank());
      }
    }
    return lowest;
  }
}
