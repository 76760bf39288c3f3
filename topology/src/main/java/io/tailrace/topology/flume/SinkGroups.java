package io.tailrace.topology.flume;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.ChannelPlan.Policy;
import io.tailrace.topology.model.Sink;
import io.tailrace.topology.text.Suggestions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * An agent's sink groups, as the policies of its channels. Sinks that share a channel take turns
 * anyway, so only a failover group changes anything.
 */
final class SinkGroups {
  private static final String PACKAGE = "org.apache.flume.sink.";

  private record Failover(Keys keys, Property list, List<String> sinks) {}

  private final Listing sinkList;
  private final Map<String, String> groupOfSink = new HashMap<>();
  private final List<Failover> failovers = new ArrayList<>();
  private final Map<String, Long> priorities = new HashMap<>();

  SinkGroups(Listing groups, Listing sinkList) {
    this.sinkList = sinkList;
    groups.members().forEach(this::read);
  }

  private void read(String name, Keys keys) {
    String subject = "sink group " + quoted(name);
    Optional<Property> list = keys.require("sinks", subject);
    Optional<Property> processor = keys.require("processor.type", subject);
    List<String> sinks = list.map(given -> members(name, given, keys)).orElse(List.of());
    if (list.isEmpty() || processor.isEmpty()) {
      return;
    }
    Property type = processor.get();
    if (Components.names(type, "failover", PACKAGE + "FailoverSinkProcessor")) {
      failovers.add(new Failover(keys, list.get(), sinks));
      readPriorities(keys, sinks);
    } else if (Components.names(type, "load_balance", PACKAGE + "LoadBalancingSinkProcessor")) {
      readSelector(keys);
    } else if (!Components.names(type, "default", PACKAGE + "DefaultSinkProcessor")) {
      keys.error(
          type,
          "this version has no sink processor "
              + quoted(type.value())
              + Suggestions.hintOrList(
                  type.value(), List.of("failover", "load_balance", "default")));
      return;
    } else if (sinks.size() > 1) {
      keys.error(type, "the default processor takes one sink; use failover or load_balance");
    }
    keys.ignore("processor.maxpenalty", "processor.backoff", "processor.selector.maxTimeOut");
    keys.finish();
  }

  private List<String> members(String group, Property list, Keys keys) {
    List<String> sinks = new ArrayList<>();
    for (String sink : Keys.words(list)) {
      String other = groupOfSink.putIfAbsent(sink, group);
      if (!sinkList.has(sink)) {
        keys.error(list, sinkList.whyNot(sink));
      } else if (other != null) {
        keys.error(list, "sink " + quoted(sink) + " is in the group " + quoted(other) + " already");
      } else {
        sinks.add(sink);
      }
    }
    return sinks;
  }

  private void readPriorities(Keys keys, List<String> sinks) {
    long unset = 0;
    for (String sink : sinks) {
      Optional<Long> priority = keys.take("processor.priority." + sink).flatMap(keys::number);
      priorities.put(sink, priority.isPresent() ? priority.get() : --unset);
    }
  }

  private static void readSelector(Keys keys) {
    Set<String> selectors = Set.of("round_robin", "random");
    keys.take("processor.selector")
        .filter(given -> !selectors.contains(given.value().toLowerCase(Locale.ROOT)))
        .ifPresent(given -> keys.unsupported(given, "the selector " + quoted(given.value())));
  }

  /** A failover group must be all the sinks of one channel, or a standby would get events. */
  void checkChannels(Collection<ChannelReader> channels) {
    for (Failover group : failovers) {
      List<ChannelReader> used =
          channels.stream()
              .filter(each -> each.sinks().stream().anyMatch(s -> group.sinks().contains(name(s))))
              .toList();
      if (used.size() > 1) {
        List<String> names = used.stream().map(ChannelReader::name).toList();
        group
            .keys()
            .error(
                group.list(),
                "the sinks of a failover group must take from one channel, not from "
                    + String.join(" and ", names));
      } else if (group.sinks().size() > 1) {
        used.forEach(channel -> refuseOutsider(group, channel));
      }
    }
  }

  private static void refuseOutsider(Failover group, ChannelReader channel) {
    channel.sinks().stream()
        .map(SinkGroups::name)
        .filter(sink -> !group.sinks().contains(sink))
        .findFirst()
        .ifPresent(
            sink ->
                group
                    .keys()
                    .unsupported(
                        group.list(),
                        "a failover group that shares its channel %s with another sink, %s,"
                            .formatted(quoted(channel.name()), quoted(sink))));
  }

  Policy policy(List<Sink> sinks) {
    boolean failover =
        failovers.stream()
            .anyMatch(group -> sinks.stream().allMatch(s -> group.sinks().contains(name(s))));
    return failover || sinks.size() == 1 ? Policy.FAILOVER : Policy.BALANCE;
  }

  /** The highest priority first; equal ones stay in the order of the agent's list. */
  List<Sink> inOrder(List<Sink> sinks) {
    return sinks.stream()
        .sorted(Comparator.comparingLong(sink -> -priorities.getOrDefault(name(sink), 0L)))
        .toList();
  }

  private static String name(Sink sink) {
    return sink.component().getName();
  }
}
