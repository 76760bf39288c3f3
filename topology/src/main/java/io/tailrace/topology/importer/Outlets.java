package io.tailrace.topology.importer;

import static io.tailrace.topology.importer.Note.Kind.CHANGED;
import static io.tailrace.topology.importer.Note.Kind.NOT_CARRIED;
import static java.util.stream.Collectors.joining;

import io.tailrace.proto.plan.ChannelPlan.Policy;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Filter;
import io.tailrace.proto.plan.Sharing;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.importer.Outlet.Target;
import io.tailrace.topology.model.Channel;
import io.tailrace.topology.model.Filters;
import io.tailrace.topology.model.Node;
import io.tailrace.topology.model.Sink;
import io.tailrace.topology.model.Source;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns an agent's channels, selectors and sink groups into sinks that choose their own input. */
final class Outlets {
  /** Sinks of which one gets each event that passes the filter. */
  private record Choice(List<Component> sinks, Policy policy, Filter filter) {}

  private final Agent agent;
  private final Set<String> names = new HashSet<>();
  private final List<Outlet> outlets = new ArrayList<>();

  Outlets(Agent agent) {
    this.agent = agent;
  }

  List<Outlet> of(Node node) {
    Map<Choice, List<String>> inputs = new LinkedHashMap<>();
    for (Source source : node.sources()) {
      for (Choice choice : choicesOf(source, node.channels())) {
        inputs.computeIfAbsent(choice, unused -> new ArrayList<>()).add(source.name());
      }
    }
    inputs.forEach(this::add);
    for (Channel channel : node.channels()) {
      for (Component sink : sinksOf(channel).toList()) {
        if (inputs.keySet().stream().noneMatch(choice -> choice.sinks().contains(sink))) {
          agent.note(
              CHANGED,
              "sink %s is left out, since no event can reach it".formatted(sink.getName()));
        }
      }
    }
    return outlets;
  }

  private List<Choice> choicesOf(Source source, List<Channel> channels) {
    List<Choice> choices = new ArrayList<>();
    List<Channel> sharing = new ArrayList<>();
    for (Channel channel : channels) {
      Filter filter = source.component().getSelectorOrDefault(channel.name(), channel.filter());
      if (!channel.sources().contains(source.name()) || takesNothing(filter)) {
        continue;
      }
      if (filter.getSharing() == Sharing.UNSHARED) {
        choices.add(new Choice(sinksOf(channel).toList(), channel.policy(), filter));
      } else {
        sharing.add(channel);
      }
    }
    if (!sharing.isEmpty()) {
      agent.note(
          CHANGED,
          "the channels that source %s balances over are now one".formatted(source.name()));
      choices.add(
          new Choice(
              sharing.stream().flatMap(Outlets::sinksOf).toList(), Policy.BALANCE, Filters.NONE));
    }
    if (choices.isEmpty()) {
      agent.note(
          CHANGED,
          "source %s goes to a null sink, since its selector drops every event"
              .formatted(source.name()));
      Component discard = Component.newBuilder().setName("discard").setType("null").build();
      choices.add(new Choice(List.of(discard), Policy.FAILOVER, Filters.NONE));
    }
    return choices;
  }

  private void add(Choice choice, List<String> from) {
    Map<String, List<Component>> byType = new LinkedHashMap<>();
    choice
        .sinks()
        .forEach(
            sink -> byType.computeIfAbsent(sink.getType(), unused -> new ArrayList<>()).add(sink));
    List<List<Component>> kinds = List.copyOf(byType.values());
    if (kinds.size() > 1 && choice.policy() == Policy.FAILOVER) {
      kinds.stream().skip(1).forEach(standby -> noteStandby(standby, choice.sinks().get(0)));
      kinds = kinds.subList(0, 1);
    } else if (kinds.size() > 1) {
      agent.note(
          NOT_CARRIED,
          "sinks %s each got a share of the events; now each type gets them all"
              .formatted(namesOf(choice.sinks())));
    }
    kinds.forEach(sinks -> outlets.add(merge(sinks, choice, from)));
  }

  private Outlet merge(List<Component> sinks, Choice choice, List<String> from) {
    Component first = sinks.get(0);
    List<Component> others = sinks.subList(1, sinks.size());
    String name = NodeNames.unique(first.getName(), names);
    if (!name.equals(first.getName())) {
      agent.note(
          CHANGED,
          "sink %s is repeated as %s, since its sources choose differently"
              .formatted(first.getName(), name));
    }
    Component sink = withoutTarget(first).toBuilder().setName(name).build();
    if (!first.getType().equals(AvroSinkType.TYPE.name())) {
      if (!others.isEmpty() && choice.policy() == Policy.FAILOVER) {
        noteStandby(others, first);
      } else if (!others.isEmpty()) {
        agent.note(
            haveSameSettings(sinks) ? CHANGED : NOT_CARRIED,
            "sinks %s took turns; now %s takes all their events, with its own settings"
                .formatted(namesOf(sinks), name));
      }
      return new Outlet(sink, from, choice.filter(), List.of(), List.of());
    }
    if (!others.isEmpty()) {
      agent.note(
          CHANGED,
          "sinks %s are now the one sink %s%s"
              .formatted(
                  namesOf(sinks),
                  name,
                  haveSameSettings(sinks) ? "" : ", with the first one's settings"));
    }
    List<Target> targets = sinks.stream().map(Target::of).distinct().toList();
    int primaries = choice.policy() == Policy.BALANCE ? targets.size() : 1;
    return new Outlet(
        sink,
        from,
        choice.filter(),
        targets.subList(0, primaries),
        targets.subList(primaries, targets.size()));
  }

  private void noteStandby(List<Component> standby, Component first) {
    agent.note(
        NOT_CARRIED,
        "the standby %s: only avro sinks fail over, so events wait on disk while %s is down"
            .formatted(namesOf(standby), first.getName()));
  }

  private static boolean haveSameSettings(List<Component> sinks) {
    return sinks.stream().map(sink -> withoutTarget(sink).getSettingsMap()).distinct().count() == 1;
  }

  private static Component withoutTarget(Component sink) {
    return sink.getType().equals(AvroSinkType.TYPE.name())
        ? sink.toBuilder()
            .removeSettings(AvroSinkType.HOST.name())
            .removeSettings(AvroSinkType.REMOTE_PORT.name())
            .build()
        : sink;
  }

  private static boolean takesNothing(Filter filter) {
    return filter.getWhenMap().values().stream()
        .anyMatch(values -> values.getList().getItemsCount() == 0);
  }

  private static Stream<Component> sinksOf(Channel channel) {
    return channel.sinks().stream().map(Sink::component);
  }

  private static String namesOf(List<Component> sinks) {
    return sinks.stream().map(Component::getName).collect(joining(", "));
  }
}
