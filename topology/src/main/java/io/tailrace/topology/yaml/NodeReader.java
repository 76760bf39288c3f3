package io.tailrace.topology.yaml;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.ChannelPlan.Policy;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Filter;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.component.Role;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.model.Channel;
import io.tailrace.topology.model.Filters;
import io.tailrace.topology.model.Labels;
import io.tailrace.topology.model.Node;
import io.tailrace.topology.model.Sink;
import io.tailrace.topology.model.Source;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.read.UnreadableException;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.text.Suggestions;
import io.tailrace.topology.yaml.Item.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Reads one node, and gives each of its sinks a channel. */
final class NodeReader {
  private static final int MOST_COMPONENTS = 1000;

  private final String node;
  private final Section section;
  private final Problems problems;
  private final Set<String> sourceNames = new LinkedHashSet<>();

  NodeReader(Field field, Problems problems) {
    this.node = field.key();
    this.section = new Section("node " + quoted(node), field, problems);
    this.problems = problems;
  }

  Node read() {
    problems.checkName(section.line(), "node", node);
    section.flattenTowards(List.of("journal.limit"));
    List<Source> sources = components("sources").stream().map(this::source).toList();
    List<Channel> channels = components("sinks").stream().map(this::channel).toList();
    Map<String, String> match = section.take("match").map(this::match).orElse(null);
    Value address =
        section.take("address").flatMap(field -> address(field, match != null)).orElse(null);
    long limit =
        section.take("journal.limit").flatMap(this::limit).orElse(Node.DEFAULT_JOURNAL_LIMIT);
    section.finish();
    checkConnected(sources, channels);
    return new Node(node, match, address, limit, sources, channels);
  }

  private List<Field> components(String key) {
    List<Field> fields =
        section
            .take(key)
            .map(field -> new Section(section.subject() + ": " + quoted(key), field, problems))
            .map(Section::takeAll)
            .orElse(List.of());
    if (fields.size() > MOST_COMPONENTS) {
      throw new UnreadableException(
          section.line(), section.subject() + " has more than " + MOST_COMPONENTS + " " + key);
    }
    return fields;
  }

  private Map<String, String> match(Field field) {
    if (field.value() instanceof Item.Absent) {
      section.error(field.line(), "'match' has no labels; write 'match: {}' for every agent");
    }
    Section labels = new Section(section.subject() + ": 'match'", field, problems);
    Map<String, String> match = new TreeMap<>();
    for (Field label : labels.takeAll()) {
      labels
          .text(label)
          .ifPresent(
              value -> {
                Labels.mistakeIn(label.key(), value)
                    .ifPresent(why -> labels.error(label.line(), why));
                match.put(label.key(), value);
              });
    }
    return match;
  }

  private Optional<Value> address(Field field, boolean group) {
    Optional<Value> address = section.value(field, SettingTypes.HOST_ADDRESS);
    if (address.map(Value::getText).filter(Addresses::isWildcard).isPresent()) {
      section.invalid(field, "other nodes cannot connect to a wildcard; it belongs in 'bind'");
    } else if (group && address.filter(Value::hasText).isPresent()) {
      section.invalid(
          field,
          "a group's members cannot share one; leave it out, or use ${agent} or ${label:NAME} in it");
    }
    return address;
  }

  private Optional<Long> limit(Field field) {
    Optional<Long> limit =
        section
            .text(field)
            .flatMap(text -> section.value(field, SettingTypes.SIZE))
            .map(Value::getNumber);
    if (limit.filter(bytes -> bytes < Node.LEAST_JOURNAL_LIMIT).isPresent()) {
      section.invalid(field, limit.get() + " bytes is too small; the least is 1MiB");
    }
    return limit;
  }

  private Source source(Field field) {
    sourceNames.add(field.key());
    ComponentReader reader = new ComponentReader(Role.SOURCE, node, field, problems);
    String renamedFrom = reader.renamedFrom();
    List<Component> interceptors = reader.interceptors();
    Component.Builder source =
        reader.finish().setRenamedFrom(renamedFrom).addAllInterceptors(interceptors);
    return new Source(source.build(), field.line(), false);
  }

  private Channel channel(Field field) {
    ComponentReader reader = new ComponentReader(Role.SINK, node, field, problems);
    String renamedFrom = reader.renamedFrom();
    List<String> inputs = inputs(reader.section());
    Filter filter = FilterReader.read(reader, problems);
    if (!reader.is(AvroSinkType.TYPE)) {
      Component sink = reader.finish().build();
      List<Sink> sinks = List.of(new Sink(sink, field.line(), null));
      return new Channel(sink.getName(), inputs, sinks, Policy.FAILOVER, renamedFrom, "", filter);
    }
    Targets targets = new Targets(reader.section());
    Component sink = reader.finish(AvroSinkType.HOST, AvroSinkType.REMOTE_PORT).build();
    return new Channel(
        sink.getName(),
        inputs,
        targets.sinks(sink),
        targets.policy(),
        renamedFrom,
        targets.prefer(),
        filter);
  }

  private List<String> inputs(Section sink) {
    Set<String> inputs = sink.take("from").map(from -> named(sink, from)).orElse(sourceNames);
    if (sourceNames.isEmpty()) {
      problems.error(sink.line(), sink.subject() + " has no input: its node has no source");
    }
    return inputs.stream().map(source -> node + "." + source).toList();
  }

  private Set<String> named(Section sink, Field from) {
    Set<String> inputs = new LinkedHashSet<>();
    List<Field> items = from.items();
    if (items.isEmpty()) {
      problems.error(from.line(), sink.subject() + " has no input: 'from' is empty");
    }
    for (Field item : items) {
      Optional<String> name = sink.text(item).map(this::withoutNode);
      if (name.filter(sourceNames::contains).isPresent()) {
        inputs.add(name.get());
      } else if (name.isPresent()) {
        sink.invalid(
            item,
            "this node has no source "
                + quoted(name.get())
                + Suggestions.hintOrList(name.get(), sourceNames));
      }
    }
    return inputs;
  }

  private String withoutNode(String name) {
    return name.startsWith(node + ".") ? name.substring(node.length() + 1) : name;
  }

  private void checkConnected(List<Source> sources, List<Channel> channels) {
    if (sources.isEmpty() && channels.isEmpty() && section.isMap()) {
      problems.error(section.line(), section.subject() + " needs 'sources' and 'sinks'");
    }
    Map<String, List<Filter>> taken = new HashMap<>();
    for (Channel channel : channels) {
      channel
          .sources()
          .forEach(
              name ->
                  taken.computeIfAbsent(name, unused -> new ArrayList<>()).add(channel.filter()));
    }
    String why = channels.isEmpty() ? "its node has none" : "no sink's 'from' names it";
    for (Source source : sources) {
      List<Filter> filters = taken.getOrDefault(source.name(), List.of());
      if (filters.isEmpty()) {
        problems.error(
            source.line(), "source " + quoted(source.name()) + " reaches no sink: " + why);
      } else if (Filters.leaveGaps(filters)) {
        problems.warning(
            source.line(),
            "source "
                + quoted(source.name())
                + ": an event that fits no sink's 'when' and 'unless' is dropped, and counted as filtered");
      }
    }
  }
}
