package io.tailrace.topology.setting;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.setting.SettingType.Shape;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;

/** The kinds of value that settings have. */
public final class SettingTypes {
  public static final SettingType<String> TEXT = parsed("text", text -> text);
  public static final SettingType<Boolean> FLAG =
      new SettingType<>(
          "true or false",
          Shape.SCALAR,
          text -> Values.of(Boolean.parseBoolean(text)),
          Value::getFlag);
  public static final SettingType<Integer> PORT = integer(1, 65535);
  public static final SettingType<Long> COUNT =
      new SettingType<>("number", Shape.SCALAR, SettingTypes::number, Value::getNumber);
  public static final SettingType<Long> SIZE =
      new SettingType<>("size", Shape.SCALAR, SettingTypes::number, Value::getNumber);
  public static final SettingType<Duration> DURATION =
      new SettingType<>(
          "duration",
          Shape.SCALAR,
          SettingTypes::number,
          value -> Duration.ofMillis(value.getNumber()));
  public static final SettingType<Charset> CHARSET = parsed("charset", Charset::forName);
  public static final SettingType<Map<String, String>> TEXT_MAP =
      new SettingType<>("map of text", Shape.MAP, Values::of, SettingTypes::textMap);

  private SettingTypes() {}

  public static SettingType<Integer> integer(int least, int most) {
    return new SettingType<>(
        "number, " + least + " to " + most,
        Shape.SCALAR,
        SettingTypes::number,
        value -> (int) value.getNumber());
  }

  /** Text that {@code parser} understands, or refuses with an {@link InvalidValueException}. */
  public static <T> SettingType<T> parsed(String label, Function<String, T> parser) {
    return new SettingType<>(
        label,
        Shape.SCALAR,
        text -> {
          Objects.requireNonNull(parser.apply(text));
          return Values.of(text);
        },
        value -> parser.apply(value.getText()));
  }

  /** One of an enum's constants, which users write in lower case. */
  public static <E extends Enum<E>> SettingType<E> choice(Class<E> choices) {
    return parsed("choice", text -> Enum.valueOf(choices, text.toUpperCase(Locale.ROOT)));
  }

  public static <T> SettingType<List<T>> listOf(SettingType<T> item) {
    return new SettingType<>(
        "list of " + item.label(),
        Shape.LIST,
        item::parse,
        value -> value.getList().getItemsList().stream().map(item::read).toList());
  }

  private static Value number(String text) {
    return Values.of(Long.parseLong(text));
  }

  private static Map<String, String> textMap(Value value) {
    Map<String, String> entries = new TreeMap<>();
    value.getMap().getEntriesMap().forEach((key, entry) -> entries.put(key, entry.getText()));
    return entries;
  }
}
