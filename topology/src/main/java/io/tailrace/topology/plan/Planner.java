package io.tailrace.topology.plan;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.plan.SourcePlan;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.component.AvroSourceType;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.model.Channel;
import io.tailrace.topology.model.Node;
import io.tailrace.topology.model.Sink;
import io.tailrace.topology.model.Source;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.setting.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** Compiles a valid topology into one plan per agent. The order of a file's parts is not kept. */
public final class Planner {
  private record Receiver(Node node, Source source) {}

  private final Topology topology;
  private final Function<String, String> addressOfNode;
  private final Map<String, Receiver> receivers;

  private Planner(Topology topology, Function<String, String> addressOfNode) {
    this.topology = topology;
    this.addressOfNode = addressOfNode;
    this.receivers = receiversOf(topology);
  }

  /**
   * Each node's plan, by its name.
   *
   * @param addressOfNode asked only about nodes whose address is needed and not in the file
   */
  public static Map<String, Plan> plan(Topology topology, Function<String, String> addressOfNode) {
    Planner planner = new Planner(topology, addressOfNode);
    Map<String, Plan> plans = new TreeMap<>();
    topology.nodes().forEach(node -> plans.put(node.name(), planner.planOf(node)));
    return plans;
  }

  /** The names of the nodes, in stages that send only to earlier ones. */
  public static List<List<String>> stages(Topology topology) {
    Map<String, Receiver> receivers = receiversOf(topology);
    Map<String, Set<String>> waiting = new TreeMap<>();
    for (Node node : topology.nodes()) {
      Set<String> downstream = new HashSet<>();
      node.channels().stream()
          .flatMap(channel -> channel.sinks().stream())
          .filter(sink -> sink.receiver() != null)
          .forEach(
              sink -> downstream.add(requireNonNull(receivers.get(sink.receiver())).node().name()));
      downstream.remove(node.name());
      waiting.put(node.name(), downstream);
    }
    List<List<String>> stages = new ArrayList<>();
    while (!waiting.isEmpty()) {
      List<String> ready =
          waiting.entrySet().stream()
              .filter(node -> node.getValue().stream().noneMatch(waiting::containsKey))
              .map(Map.Entry::getKey)
              .toList();
      // With 'from', nodes can send to each other without a cycle. No order suits those.
      List<String> stage = ready.isEmpty() ? List.copyOf(waiting.keySet()) : ready;
      stage.forEach(waiting::remove);
      stages.add(stage);
    }
    return stages;
  }

  private static Map<String, Receiver> receiversOf(Topology topology) {
    Map<String, Receiver> receivers = new HashMap<>();
    for (Node node : topology.nodes()) {
      node.sources().forEach(source -> receivers.put(source.name(), new Receiver(node, source)));
    }
    return receivers;
  }

  private Plan planOf(Node node) {
    Plan.Builder plan =
        Plan.newBuilder()
            .setFormatVersion(Plans.FORMAT_VERSION)
            .setTopology(topology.format() == Topology.Format.YAML ? topology.name() : node.name());
    node.sources().stream()
        .sorted(comparing(Source::name))
        .forEach(source -> plan.addSources(planOf(node, source)));
    node.channels().stream()
        .sorted(comparing(Channel::name))
        .forEach(channel -> plan.addChannels(planOf(channel)));
    return plan.build();
  }

  private SourcePlan planOf(Node node, Source source) {
    Component.Builder component = source.component().toBuilder();
    if (source.isReceiver() && source.bind().isEmpty()) {
      component.putSettings(AvroSourceType.BIND.name(), Values.of(addressOf(node, source)));
    }
    return SourcePlan.newBuilder()
        .setSource(component)
        .setJournalLimitBytes(node.journalLimit())
        .setReplyBeforeSync(source.replyBeforeSync())
        .build();
  }

  private ChannelPlan planOf(Channel channel) {
    return ChannelPlan.newBuilder()
        .setName(channel.name())
        .addAllSources(channel.sources().stream().sorted().toList())
        .addAllSinks(channel.sinks().stream().map(this::planOf).toList())
        .setPolicy(channel.policy())
        .setRenamedFrom(channel.renamedFrom())
        .build();
  }

  private Component planOf(Sink sink) {
    if (sink.receiver() == null) {
      return sink.component();
    }
    Receiver to = requireNonNull(receivers.get(sink.receiver()));
    return sink.component().toBuilder()
        .putSettings(AvroSinkType.HOST.name(), Values.of(addressOf(to.node(), to.source())))
        .putSettings(AvroSinkType.REMOTE_PORT.name(), Values.of(to.source().port().orElseThrow()))
        .build();
  }

  /** Where senders reach a source. One that binds a single address is not reachable at another. */
  private String addressOf(Node node, Source source) {
    if (node.address() != null) {
      return node.address();
    }
    return source
        .bind()
        .filter(bind -> !Addresses.isWildcard(bind))
        .orElseGet(() -> addressOfNode.apply(node.name()));
  }
}
