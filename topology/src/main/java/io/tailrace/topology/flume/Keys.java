package io.tailrace.topology.flume;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.model.Names;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.text.Suggestions;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;

/** The properties under one prefix. They are taken one by one, and those left over are unknown. */
final class Keys {
  private static final SettingType<Integer> ANY_INT =
      SettingTypes.integer(Integer.MIN_VALUE, Integer.MAX_VALUE);

  private final String prefix;
  private final NavigableMap<String, Property> left;
  private final Set<String> known = new LinkedHashSet<>();
  private final Problems problems;
  private final int line;

  Keys(String prefix, Map<String, Property> properties, Problems problems) {
    this.prefix = prefix;
    this.left = new TreeMap<>(properties);
    this.problems = problems;
    this.line = properties.values().stream().mapToInt(Property::line).min().orElse(0);
  }

  /** The first line that has one of these keys. */
  int line() {
    return line;
  }

  boolean isEmpty() {
    return left.isEmpty();
  }

  String fullKey(String key) {
    return prefix + key;
  }

  Optional<Property> take(String key) {
    known.add(key);
    Optional<Property> property = Optional.ofNullable(left.remove(key));
    property.ifPresent(each -> each.defect().ifPresent(why -> reportDefect(each, why)));
    return property;
  }

  /** Takes every value, where the keys are the user's own or another program's. */
  Map<String, String> takeAll() {
    Map<String, String> values = new TreeMap<>();
    for (String key : remaining()) {
      take(key).ifPresent(property -> values.put(key, property.value()));
    }
    return values;
  }

  Optional<Property> require(String key, String subject) {
    Optional<Property> property = take(key);
    if (property.isEmpty()) {
      problems.error(line, subject + " needs " + quoted(fullKey(key)));
    }
    return property;
  }

  /** Lets an older key stand for one that is not given. */
  void acceptOlder(String older, String key) {
    known.add(older);
    Optional.ofNullable(left.remove(older)).ifPresent(property -> left.putIfAbsent(key, property));
  }

  /** Accepts keys whose values make no difference here. */
  void ignore(String... keys) {
    for (String key : keys) {
      known.add(key);
      left.remove(key);
    }
  }

  /** Removes the keys that start with {@code name} and a dot. */
  Keys split(String name) {
    SortedMap<String, Property> under = left.subMap(name + ".", name + "/");
    Map<String, Property> inner = new LinkedHashMap<>();
    under.forEach((key, property) -> inner.put(key.substring(name.length() + 1), property));
    under.clear();
    return new Keys(prefix + name + ".", inner, problems);
  }

  /** The keys not yet taken. */
  List<String> remaining() {
    return List.copyOf(left.keySet());
  }

  /** As in Flume, anything but {@code true} is false. */
  boolean isTrue(Property property) {
    boolean flag = Boolean.parseBoolean(property.value());
    if (!flag && !property.value().equalsIgnoreCase("false")) {
      warn(
          property,
          quoted(property.value()) + " counts as false, as in Flume; only 'true' is true");
    }
    return flag;
  }

  boolean flag(String key) {
    return flag(key, false);
  }

  boolean flag(String key, boolean otherwise) {
    return take(key).map(this::isTrue).orElse(otherwise);
  }

  /** Empty if the value is wrong, which is reported. */
  Optional<Value> parse(Property property, Function<String, Value> parser) {
    if (property.defect().isPresent()) {
      return Optional.empty();
    }
    if (property.hasRawNonAscii()) {
      warn(property, "read as ISO-8859-1, as in Flume; write other characters as \\uXXXX");
    }
    try {
      return Optional.of(parser.apply(property.value()));
    } catch (InvalidValueException e) {
      error(property, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  Optional<Long> number(Property property) {
    return parse(property, ANY_INT::parse).map(Value::getNumber);
  }

  String renamedFrom() {
    Optional<Property> old = take("renamedFrom");
    old.filter(name -> !Names.isValid(name.value()))
        .ifPresent(name -> error(name, quoted(name.value()) + " is not a component's name"));
    return old.map(Property::value).orElse("");
  }

  void unsupported(Property property, String feature) {
    error(property, feature + " is not supported in this version");
  }

  void error(Property property, String why) {
    if (property.defect().isEmpty()) {
      report(property, property.disclose(why));
    }
  }

  void warn(Property property, String why) {
    if (property.defect().isEmpty()) {
      problems.warning(property.line(), property.key() + ": " + property.disclose(why));
    }
  }

  private void reportDefect(Property property, String why) {
    if (property.kind() == Property.Kind.OPEN) {
      problems.warning(property.line(), property.key() + ": " + why);
    } else {
      report(property, why);
    }
  }

  private void report(Property property, String why) {
    problems.error(property.line(), property.key() + ": " + why + property.advice());
  }

  /** Warns of the keys that nothing took. */
  void finish() {
    left.forEach(
        (key, property) ->
            problems.warning(
                property.line(),
                () ->
                    "unknown key %s is ignored%s"
                        .formatted(quoted(property.key()), Suggestions.hint(key, known))));
    left.clear();
  }

  /** The names in a list. */
  static List<String> words(Property property) {
    return wordsIn(property.value());
  }

  static List<String> wordsIn(String list) {
    return Arrays.stream(list.split("\\s+")).filter(word -> !word.isEmpty()).distinct().toList();
  }
}
