package io.tailrace.topology.yaml;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.model.Placeholders;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.text.Suggestions;
import io.tailrace.topology.yaml.Item.Absent;
import io.tailrace.topology.yaml.Item.Field;
import io.tailrace.topology.yaml.Item.Mapping;
import io.tailrace.topology.yaml.Item.Scalar;
import io.tailrace.topology.yaml.Item.Sequence;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A map that is being read: its keys are taken one by one, and those left over are mistakes. */
final class Section {
  /** A value with placeholders must be valid with one of these in their places. */
  private static final List<String> SAMPLES = List.of("x", "1", "/x", "UTC");

  private final String subject;
  private final int line;
  private final Problems problems;
  private final Map<String, Field> left = new LinkedHashMap<>();
  private final Set<String> known = new LinkedHashSet<>();
  private final boolean isMap;

  /** A section for a field's value, which messages call {@code subject}. */
  Section(String subject, Field field, Problems problems) {
    this.subject = subject;
    this.line = field.line();
    this.problems = problems;
    this.isMap = field.value() instanceof Mapping || field.value() instanceof Absent;
    if (field.value() instanceof Mapping mapping) {
      left.putAll(mapping.fields());
    } else if (!isMap) {
      String found = field.value() instanceof Scalar text ? quoted(text.text()) : "a list";
      problems.error(line, subject + " must be a map of 'key: value' pairs, not " + found);
    }
  }

  String subject() {
    return subject;
  }

  boolean isMap() {
    return isMap;
  }

  int line() {
    return line;
  }

  void error(int at, String message) {
    problems.error(at, subject + ": " + message);
  }

  Optional<Field> take(String key) {
    known.add(key);
    return Optional.ofNullable(left.remove(key));
  }

  Optional<Field> require(String key) {
    Optional<Field> field = take(key);
    if (field.isEmpty() && isMap) {
      problems.error(line, subject + " needs " + quoted(key));
    }
    return field;
  }

  /** Takes every field, for a map whose keys are the user's own names. */
  List<Field> takeAll() {
    List<Field> all = List.copyOf(left.values());
    left.clear();
    return all;
  }

  void ignoreKeysStartingWith(String prefix) {
    left.keySet().removeIf(key -> key.startsWith(prefix));
  }

  /** Replaces {@code a: {b: 1}} by {@code a.b: 1}, as far as that leads to one of these keys. */
  void flattenTowards(Collection<String> keys) {
    for (Field field : takeAll()) {
      flatten(field, keys);
    }
  }

  private void flatten(Field field, Collection<String> keys) {
    String prefix = field.key() + ".";
    boolean group = keys.stream().anyMatch(key -> key.startsWith(prefix));
    if (group && field.value() instanceof Mapping mapping) {
      for (Field inner : mapping.fields().values()) {
        flatten(new Field(prefix + inner.key(), inner.line(), inner.value()), keys);
      }
    } else if (group && !keys.contains(field.key())) {
      List<String> inner =
          keys.stream()
              .filter(key -> key.startsWith(prefix))
              .map(key -> key.substring(prefix.length()))
              .toList();
      error(field.line(), quoted(field.key()) + " must be a map of " + String.join(", ", inner));
    } else if (left.putIfAbsent(field.key(), field) != null) {
      error(field.line(), quoted(field.key()) + " is given twice");
    }
  }

  /** Reports the keys that nothing took. */
  void finish() {
    Set<String> candidates = new LinkedHashSet<>();
    known.forEach(key -> candidates.add(key.replaceFirst("\\..*", "")));
    for (Field field : takeAll()) {
      String key = field.key();
      if (key.contains(":")) {
        error(field.line(), "unknown key " + quoted(key) + "; put a space after the colon");
      } else {
        String hint = Suggestions.hint(key, known);
        error(
            field.line(),
            "unknown key "
                + quoted(key)
                + (hint.isEmpty() ? Suggestions.hintOrList(key, candidates) : hint));
      }
    }
  }

  /** A scalar that is the same on every host. */
  Optional<String> text(Field field) {
    Optional<String> text = scalar(field);
    List<String> placeholders = text.map(Placeholders::in).orElse(List.of());
    if (placeholders.stream().anyMatch(Placeholders::isOfHost)) {
      invalid(
          field,
          quoted(text.get()) + " must be the same on every host; only ${var:NAME} works here");
    }
    return text.filter(given -> placeholders.isEmpty())
        .map(given -> Placeholders.fill(given, inside -> inside));
  }

  private Optional<String> scalar(Field field) {
    if (field.value() instanceof Scalar scalar) {
      return Optional.of(scalar.text());
    } else if (field.value() instanceof Absent) {
      error(field.line(), quoted(field.key()) + " has no value");
    } else {
      String found = field.value() instanceof Sequence ? "a list" : "a map";
      error(field.line(), quoted(field.key()) + " takes a single value, not " + found);
    }
    return Optional.empty();
  }

  /** A scalar, or one item of a list or map; empty if it is wrong, which is reported. */
  Optional<Value> value(Field field, SettingType<?> type) {
    try {
      return scalar(field).map(text -> parse(text, type));
    } catch (InvalidValueException e) {
      invalid(field, String.valueOf(e.getMessage()));
      return Optional.empty();
    }
  }

  private static Value parse(String text, SettingType<?> type) {
    List<String> placeholders = Placeholders.in(text);
    if (placeholders.isEmpty()) {
      return type.parse(Placeholders.fill(text, inside -> inside));
    }
    boolean anything = Placeholders.PATTERN.matcher(text).matches();
    if (!anything
        && placeholders.stream().allMatch(Placeholders::isOfHost)
        && SAMPLES.stream()
            .noneMatch(sample -> fits(Placeholders.fill(text, inside -> sample), type))) {
      type.parse(Placeholders.fill(text, inside -> SAMPLES.get(0)));
    }
    return Value.newBuilder().setUnresolved(text).build();
  }

  private static boolean fits(String text, SettingType<?> type) {
    try {
      type.parse(text);
      return true;
    } catch (InvalidValueException e) {
      return false;
    }
  }

  void invalid(Field field, String why) {
    error(field.line(), field.key() + ": " + why);
  }
}
