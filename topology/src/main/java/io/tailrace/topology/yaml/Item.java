package io.tailrace.topology.yaml;

import java.util.List;
import java.util.Map;

/** A part of a YAML document. Scalars stay text: the setting that gets one gives it its type. */
public sealed interface Item {
  int line();

  /** A key without a value, or with {@code null}. */
  record Absent(int line) implements Item {}

  record Scalar(int line, String text) implements Item {}

  record Sequence(int line, List<Item> items) implements Item {}

  record Mapping(int line, Map<String, Field> fields) implements Item {}

  /** A key, its line and its value. */
  record Field(String key, int line, Item value) {
    /** The items of a list, each on its own line. A single value is a list of one. */
    public List<Field> items() {
      return value instanceof Sequence list
          ? list.items().stream().map(item -> new Field(key, item.line(), item)).toList()
          : List.of(this);
    }
  }
}
