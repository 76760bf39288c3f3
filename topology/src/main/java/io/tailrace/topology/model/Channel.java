package io.tailrace.topology.model;

import io.tailrace.proto.plan.ChannelPlan.Policy;
import java.util.List;

/**
 * Takes every event of some sources to one of its sinks.
 *
 * @param renamedFrom empty if the file does not say
 */
public record Channel(
    String name, List<String> sources, List<Sink> sinks, Policy policy, String renamedFrom) {
  public Channel {
    sources = List.copyOf(sources);
    sinks = List.copyOf(sinks);
  }
}
