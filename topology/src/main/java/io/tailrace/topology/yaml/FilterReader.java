package io.tailrace.topology.yaml;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.Filter;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.model.Filters;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.yaml.Item.Field;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the keys that say which events a sink takes. */
final class FilterReader {
  private enum WhenFull {
    WAIT,
    DROP
  }

  private static final SettingType<WhenFull> WHEN_FULL = SettingTypes.choice(WhenFull.class);

  private FilterReader() {}

  static Filter read(ComponentReader sink, Problems problems) {
    Section section = sink.section();
    return Filter.newBuilder()
        .putAllWhen(condition("when", sink, problems))
        .putAllUnless(condition("unless", sink, problems))
        .setDropsWhenFull(
            section
                .take("whenFull")
                .flatMap(
                    field -> section.text(field).flatMap(text -> section.value(field, WHEN_FULL)))
                .filter(value -> WHEN_FULL.read(value) == WhenFull.DROP)
                .isPresent())
        .build();
  }

  private static Map<String, Value> condition(String key, ComponentReader sink, Problems problems) {
    Optional<Field> field = sink.section().take(key);
    if (field.isEmpty()) {
      return Map.of();
    }
    Section headers =
        new Section(sink.section().subject() + ": " + quoted(key), field.get(), problems);
    List<Field> given = headers.takeAll();
    if (given.isEmpty() && headers.isMap()) {
      headers.error(headers.line(), "it names no header; write it as {level: [ERROR, FATAL]}");
    }
    Map<String, Value> condition = new HashMap<>();
    for (Field header : given) {
      if (header.key().contains(":") && header.value() instanceof Item.Absent) {
        headers.error(header.line(), quoted(header.key()) + " needs a space after the colon");
      } else if (header.items().isEmpty()) {
        headers.invalid(header, "the list has no value");
      } else {
        sink.list(Filters.VALUES, header).ifPresent(values -> condition.put(header.key(), values));
      }
    }
    return condition;
  }
}
