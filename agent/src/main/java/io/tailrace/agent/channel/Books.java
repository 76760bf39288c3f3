package io.tailrace.agent.channel;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.sink.Ledger;
import io.tailrace.agent.storage.Checksums;
import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.state.Checkpoint;
import io.tailrace.topology.plan.Plans;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that a channel must remember, and the one step that stores it: cursors, leases, the sinks'
 * states and dead letters never disagree on disk.
 */
final class Books implements AutoCloseable {
  private static final long LAZY_STORE_MILLIS = 500;

  private final ChannelSpec channel;
  private final Host host;
  private final Health health;
  private final List<SinkSlot> slots;
  private final CheckpointFile checkpoint;
  private final Feeds feeds;
  private final Leftovers leftovers;
  private final DeadLetters deadLetters;
  private final Pins pins;
  private final Routes routes;
  private final OptionalInt sinksChecksum;
  private final InFlight inFlight = new InFlight();
  private long storedAt;
  private @Nullable IOException failure;

  Books(ChannelSpec channel, List<SinkSlot> slots, Host host, Health health) throws IOException {
    this.channel = channel;
    this.slots = slots;
    this.host = host;
    this.health = health;
    checkpoint = new CheckpointFile(channel.folder(), health);
    Checkpoint stored = checkpoint.stored();
    feeds = new Feeds(channel.id(), stored, health, host.clock());
    leftovers = new Leftovers(channel, host);
    stored.getSinksList().forEach(leftovers::add);
    DeadLetterFolder letters = new DeadLetterFolder(channel.folder());
    deadLetters = new DeadLetters(letters, stored, channel.topology(), host, health);
    pins = new Pins(channel.folder().child("pinned"), host, health);
    routes = new Routes(stored.getRoutesList(), channel.plan().getSinksList());
    OptionalInt before =
        stored.hasSinksChecksum() ? OptionalInt.of(stored.getSinksChecksum()) : OptionalInt.empty();
    sinksChecksum = slots.isEmpty() ? before : OptionalInt.of(checksumOfSettings(slots));
    if (before.isPresent() && !before.equals(sinksChecksum)) {
      // The change may be what mends their cause.
      letters.retryAll();
    }
    storedAt = host.clock().tickMillis();
  }

  Pins pins() {
    return pins;
  }

  Routes routes() {
    return routes;
  }

  Feeds feeds() {
    return feeds;
  }

  Leftovers leftovers() {
    return leftovers;
  }

  DeadLetters deadLetters() {
    return deadLetters;
  }

  InFlight inFlight() {
    return inFlight;
  }

  /** The streams that the stored cursors are past. */
  List<String> finishedStreams() {
    return checkpoint.stored().getFinishedStreamsList();
  }

  Ledger ledgerOf(SinkSlot slot) {
    return new SinkLedger(slot);
  }

  void store() throws IOException {
    throwIfBroken();
    try {
      health.storeGaps();
      for (SinkSlot slot : slots) {
        slot.storeGaps();
      }
      checkpoint.store(current());
      storedAt = host.clock().tickMillis();
      feeds.all().forEach(Feed::markStored);
      deadLetters.makeFinal();
    } catch (IOException e) {
      failure = unwritable(e);
      throw failure;
    }
  }

  /** Stores what need not be stored at once; returns the milliseconds until a store is due. */
  long storeLazily() throws IOException {
    long wait = storedAt + LAZY_STORE_MILLIS - host.clock().tickMillis();
    if (wait <= 0 || feeds.needStore()) {
      store();
      return Long.MAX_VALUE;
    }
    return wait;
  }

  /**
   * After a failed store nobody knows what the disk holds, so the channel must start again from
   * there, whatever a sink made of the exception.
   */
  void throwIfBroken() throws IOException {
    if (failure != null) {
      throw failure;
    }
  }

  @Override
  public void close() {
    feeds.close();
    leftovers.close();
  }

  private Checkpoint current() {
    Checkpoint.Builder current =
        Checkpoint.newBuilder()
            .addAllSinks(leftovers.states())
            .addAllDeadLetters(deadLetters.passedIds())
            .setSetAside(deadLetters.everSetAside());
    slots.forEach(slot -> slot.state().ifPresent(current::addSinks));
    feeds.addTo(current);
    sinksChecksum.ifPresent(current::setSinksChecksum);
    Set<String> awaited = new HashSet<>(pins.receivers());
    current.getFeedsList().forEach(feed -> awaited.add(feed.getReceiver()));
    return current.addAllRoutes(routes.to(awaited)).build();
  }

  private static int checksumOfSettings(List<SinkSlot> slots) {
    Plan.Builder settings = Plan.newBuilder();
    ChannelPlan.Builder sinks = settings.addChannelsBuilder();
    slots.forEach(slot -> sinks.addSinksBuilder().putAllSettings(slot.plan().getSettingsMap()));
    return Checksums.of(ByteBuffer.wrap(Plans.bytes(settings.build())));
  }

  private IOException unwritable(IOException cause) {
    return new IOException(
        "cannot write to " + channel.folder().path() + ": " + Causes.of(cause), cause);
  }

  private final class SinkLedger implements Ledger {
    private final SinkSlot slot;

    SinkLedger(SinkSlot slot) {
      this.slot = slot;
    }

    @Override
    public void commit(long events, ByteString state) throws IOException {
      Runnable count = pass(events);
      slot.setState(state);
      store();
      // Only now, since after a failed store these events are handed out again.
      count.run();
    }

    @Override
    public void acknowledge(long events) {
      pass(events).run();
    }

    @Override
    public void setAside(Batch events, String cause) {
      try {
        deadLetters.stage(slot.plan().getName(), events, cause);
      } catch (IOException e) {
        failure = unwritable(e);
      }
    }

    /** Moves the cursors past the events, and returns the step that counts them as delivered. */
    private Runnable pass(long events) {
      if (events == 0) {
        return () -> {};
      }
      long bytes = inFlight.advance(events);
      if (!slot.receiver().isEmpty()) {
        channel.trail().handedTo(slot.receiver());
      }
      long delivered = events - deadLetters.pass();
      return () -> slot.delivered(delivered, Math.round(bytes * ((double) delivered / events)));
    }
  }
}
