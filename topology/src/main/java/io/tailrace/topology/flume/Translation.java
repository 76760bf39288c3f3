package io.tailrace.topology.flume;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.read.Draft;
import io.tailrace.topology.setting.FlumeUnit;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Values;
import java.util.Optional;
import java.util.Set;

/** A component on its way from Flume's keys to settings. */
record Translation(String subject, Keys keys, Draft draft) {
  /** Zero turns these off, and in Flume so does any negative number. */
  private static final Set<SettingType<?>> LIMITS =
      Set.of(SettingTypes.DURATION, SettingTypes.SIZE, SettingTypes.COUNT);

  /** Takes each key that a declaration names, unless a translator has. */
  void takeDeclaredKeys() {
    for (Setting<?> setting : draft.type().settings()) {
      Optional.ofNullable(setting.flumeKey())
          .flatMap(keys::take)
          .ifPresent(property -> set(setting, property, setting.flumeUnit()));
    }
  }

  /** Gives a setting Flume's default. A key that the file has replaces it. */
  void preset(Setting<?> setting, String text) {
    draft.set(setting, setting.type().parse(text));
  }

  void set(Setting<?> setting, Property property, FlumeUnit unit) {
    draft.set(setting, keys.parse(property, text -> convert(setting.type(), property, unit)));
  }

  private Value convert(SettingType<?> type, Property property, FlumeUnit unit) {
    String text = property.value();
    if (type.kind() == Value.KindCase.FLAG) {
      return Values.of(keys.isTrue(property));
    }
    if (!LIMITS.contains(type) && unit == FlumeUnit.NONE) {
      return type.parse(text);
    }
    long number = text.matches("-\\d+") ? 0 : SettingTypes.COUNT.parse(text).getNumber();
    return type.parse(
        switch (unit) {
          case NONE -> Long.toString(number);
          case MILLISECONDS -> number + "ms";
          case SECONDS -> number + "s";
        });
  }
}
