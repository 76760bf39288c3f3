package io.tailrace.topology.yaml;

import static io.tailrace.topology.component.AvroSinkType.HOST;
import static io.tailrace.topology.component.AvroSinkType.REMOTE_PORT;
import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.ChannelPlan.Policy;
import io.tailrace.proto.plan.Component;
import io.tailrace.topology.model.Labels;
import io.tailrace.topology.model.Names;
import io.tailrace.topology.model.Sink;
import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.yaml.Item.Field;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The {@code to}, {@code failover} and {@code prefer} of an avro sink, which becomes one sink per
 * target.
 */
final class Targets {
  private static final Pattern HOST_AND_PORT = Pattern.compile("(?:\\[(.+)]|([^:]+)):([^:]*)");

  private final Section section;
  private final List<Field> targets = new ArrayList<>();
  private final int primaries;
  private final String prefer;

  Targets(Section section) {
    this.section = section;
    Optional<Field> to = section.require("to");
    to.ifPresent(field -> targets.addAll(field.items()));
    if (to.isPresent() && targets.isEmpty()) {
      section.error(to.get().line(), "'to' is empty");
    }
    primaries = targets.size();
    section.take("failover").map(Field::items).ifPresent(targets::addAll);
    prefer = section.take("prefer").flatMap(this::label).orElse("");
  }

  String prefer() {
    return prefer;
  }

  Policy policy() {
    return primaries > 1 ? Policy.BALANCE : Policy.FAILOVER;
  }

  List<Sink> sinks(Component template) {
    List<Sink> sinks = new ArrayList<>();
    Set<String> names = new HashSet<>();
    for (int at = 0; at < targets.size(); at++) {
      Field field = targets.get(at);
      Optional<String> target = section.text(field);
      if (target.isEmpty()) {
        continue;
      }
      String name = template.getName();
      if (targets.size() > 1) {
        name += "@" + target.get().replaceAll("[^\\w.-]", "-");
      }
      try {
        int rank = Math.max(0, at + 1 - primaries);
        sinks.add(
            sink(template.toBuilder().setName(name).setRank(rank), target.get(), field.line()));
        if (!names.add(name)) {
          section.invalid(field, quoted(target.get()) + " is a target twice");
        } else if (Names.isValidInPlan(template.getName()) && !Names.isValidInPlan(name)) {
          section.invalid(field, quoted(target.get()) + " is too long");
        }
      } catch (InvalidValueException e) {
        section.invalid(field, String.valueOf(e.getMessage()));
      }
    }
    return sinks;
  }

  private Optional<String> label(Field field) {
    Optional<String> label = section.text(field);
    label.flatMap(Labels::mistakeInKey).ifPresent(why -> section.invalid(field, why));
    return label;
  }

  private static Sink sink(Component.Builder sink, String target, int line) {
    if (!target.contains(":")) {
      return new Sink(sink.build(), line, target);
    }
    Matcher address = HOST_AND_PORT.matcher(target);
    if (!address.matches()) {
      throw new InvalidValueException(
          quoted(target) + " is none of node.source, host:port and [IPv6 address]:port");
    }
    String host = address.group(1) != null ? address.group(1) : address.group(2);
    sink.putSettings(HOST.name(), HOST.type().parse(host));
    sink.putSettings(REMOTE_PORT.name(), REMOTE_PORT.type().parse(address.group(3)));
    return new Sink(sink.build(), line, null);
  }
}
