package io.tailrace.agent.channel;

import io.tailrace.agent.host.Host;
import io.tailrace.proto.plan.Component;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A channel's sinks: the plan's, and those that lead to departed receivers with pinned batches. */
final class Slots {
  private final ChannelSpec channel;
  private final Host host;
  private final boolean closed;
  private final List<SinkSlot> planned;
  private final Map<Component, SinkSlot> departed = new LinkedHashMap<>();
  private List<SinkSlot> all;

  Slots(ChannelSpec channel, Host host) {
    this.channel = channel;
    this.host = host;
    closed = channel.plan().getPaused() || channel.plan().getDiscard();
    planned =
        closed
            ? List.of()
            : channel.plan().getSinksList().stream()
                .map(sink -> new SinkSlot(sink, channel, host))
                .toList();
    all = planned;
  }

  List<SinkSlot> planned() {
    return planned;
  }

  /** The planned ones come first. */
  List<SinkSlot> all() {
    return all;
  }

  boolean isPlanned(SinkSlot slot) {
    return !departed.containsValue(slot);
  }

  boolean reach(String receiver) {
    return all.stream().anyMatch(slot -> slot.receiver().equals(receiver));
  }

  /**
   * Adds a slot for each of these sinks that has none; returns the departed slots that are spare.
   */
  List<SinkSlot> keepDeparted(List<Component> sinks) {
    for (Component sink : sinks) {
      if (!closed && !departed.containsKey(sink)) {
        // A planned sink may have its name by now.
        Component renamed = sink.toBuilder().setName(sink.getName() + " (removed)").build();
        departed.put(sink, new SinkSlot(renamed, channel, host));
        rebuildAll();
      }
    }
    return departed.entrySet().stream()
        .filter(slot -> !sinks.contains(slot.getKey()))
        .map(Map.Entry::getValue)
        .toList();
  }

  void remove(SinkSlot slot) {
    slot.close();
    departed.values().remove(slot);
    rebuildAll();
  }

  private void rebuildAll() {
    all = Stream.concat(planned.stream(), departed.values().stream()).toList();
  }
}
