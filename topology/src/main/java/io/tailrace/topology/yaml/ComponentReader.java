package io.tailrace.topology.yaml;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.AvroWire;
import io.tailrace.topology.component.ComponentType;
import io.tailrace.topology.component.InterceptorTypes;
import io.tailrace.topology.component.PluginTypes;
import io.tailrace.topology.component.Role;
import io.tailrace.topology.model.Names;
import io.tailrace.topology.read.Draft;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.setting.Secrets;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.setting.Values;
import io.tailrace.topology.text.Suggestions;
import io.tailrace.topology.yaml.Item.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads one source, sink or interceptor by its declaration. */
final class ComponentReader {
  private static final Pattern SEVERAL = Pattern.compile(", |[, ]/");

  private final String node;
  private final String name;
  private final Section section;
  private final Problems problems;
  private final Optional<ComponentType> type;

  ComponentReader(Role role, String node, Field field, Problems problems) {
    this(
        role,
        node,
        node + "." + field.key(),
        role + " " + quoted(node + "." + field.key()),
        field,
        problems);
    problems.checkName(field.line(), role.toString(), field.key());
  }

  private ComponentReader(
      Role role, String node, String name, String subject, Field field, Problems problems) {
    this.node = node;
    this.name = name;
    this.problems = problems;
    this.section = new Section(subject, field, problems);
    this.type = section.require("type").flatMap(given -> typeOf(role, given, section));
  }

  private static Optional<ComponentType> typeOf(Role role, Field field, Section section) {
    Optional<String> name = section.text(field);
    Optional<ComponentType> type = name.flatMap(text -> role.type(text.toLowerCase(Locale.ROOT)));
    if (name.isPresent() && type.isEmpty()) {
      section.error(
          field.line(),
          "this version has no %s type %s%s"
              .formatted(
                  role, quoted(name.get()), Suggestions.hintOrList(name.get(), role.typeNames())));
    }
    return type;
  }

  /** For the keys that are not settings. */
  Section section() {
    return section;
  }

  boolean is(ComponentType wanted) {
    return type.filter(wanted::equals).isPresent();
  }

  /** The earlier name as a plan has it, or empty. */
  String renamedFrom() {
    Optional<Field> field = section.take("renamedFrom");
    Optional<String> old = field.flatMap(section::text);
    if (old.isEmpty()) {
      return "";
    }
    if (!Names.isValidInPlan(old.get())) {
      section.invalid(field.get(), quoted(old.get()) + " is not a component's name");
    }
    return old.get().equals(Names.NONE) || old.get().contains(".")
        ? old.get()
        : node + "." + old.get();
  }

  /** A source's interceptors. They are named for their places, from 1. */
  List<Component> interceptors() {
    List<Field> items = section.take("interceptors").map(Field::items).orElse(List.of());
    if (items.size() > InterceptorTypes.MOST) {
      section.error(section.line(), "it has more than " + InterceptorTypes.MOST + " interceptors");
      return List.of();
    }
    List<Component> interceptors = new ArrayList<>();
    for (Field item : items) {
      String place = Integer.toString(interceptors.size() + 1);
      String subject = section.subject() + ", interceptor " + place;
      interceptors.add(
          new ComponentReader(Role.INTERCEPTOR, node, place, subject, item, problems)
              .finish()
              .build());
    }
    return interceptors;
  }

  /** Reads the settings, but for those that the caller fills in. An unknown type has none. */
  Component.Builder finish(Setting<?>... filledIn) {
    if (type.isEmpty()) {
      return Component.newBuilder().setName(name);
    }
    Draft draft = new Draft(type.get());
    List.of(filledIn).forEach(draft::leaveOpen);
    List<Setting<?>> settings =
        type.get().settings().stream().filter(setting -> !draft.has(setting)).toList();
    section.flattenTowards(settings.stream().map(Setting::name).toList());
    for (Setting<?> setting : settings) {
      Optional<Field> given = section.take(setting.name());
      if (given.isPresent() && AvroWire.isForFlumeOnly(setting)) {
        section.invalid(
            given.get(),
            "it is only for Flume files: a managed source has the cluster's TLS, and a topology holds no password");
      } else {
        given.ifPresent(field -> draft.set(setting, value(setting, field)));
      }
    }
    section.finish();
    Component.Builder component =
        draft.finish(section.subject(), section.line(), Setting::name, problems).setName(name);
    PluginTypes.caveat(component)
        .ifPresent(why -> problems.warning(section.line(), section.subject() + ": " + why));
    component
        .getSettingsOrDefault(PluginTypes.SETTINGS.name(), Value.getDefaultInstance())
        .getMap()
        .getEntriesMap()
        .keySet()
        .stream()
        .filter(Secrets::isSecretName)
        .forEach(
            key ->
                section.error(
                    section.line(),
                    quoted(key)
                        + " is a secret, and topologies are stored in ZooKeeper; have the plug-in read it from a file on the host"));
    return component;
  }

  private Optional<Value> value(Setting<?> setting, Field field) {
    return switch (setting.type().shape()) {
      case SCALAR -> scalar(section, field, setting.type());
      case LIST -> list(setting.type(), field);
      case MAP -> map(setting.type(), field);
    };
  }

  private static Optional<Value> scalar(Section within, Field field, SettingType<?> type) {
    if (field.value() instanceof Item.Scalar one && Secrets.hasSecretInQuery(one.text())) {
      within.invalid(
          field, "the URL's query holds a secret, and topologies are stored in ZooKeeper");
      return Optional.empty();
    }
    return within.value(field, type);
  }

  Optional<Value> list(SettingType<?> itemType, Field field) {
    if (field.value() instanceof Item.Scalar one && SEVERAL.matcher(one.text()).find()) {
      section.invalid(field, quoted(one.text()) + " looks like a list; write it as [one, other]");
      return Optional.empty();
    }
    List<Field> items = field.items();
    List<Value> values = new ArrayList<>();
    items.forEach(item -> section.value(item, itemType).ifPresent(values::add));
    return values.size() == items.size() ? Optional.of(Values.list(values)) : Optional.empty();
  }

  private Optional<Value> map(SettingType<?> itemType, Field field) {
    Section map = new Section(section.subject() + ": " + quoted(field.key()), field, problems);
    List<Field> entries = map.takeAll();
    Map<String, Value> values = new HashMap<>();
    for (Field entry : entries) {
      scalar(map, entry, itemType).ifPresent(value -> values.put(entry.key(), value));
    }
    return map.isMap() && values.size() == entries.size()
        ? Optional.of(Values.map(values))
        : Optional.empty();
  }
}
