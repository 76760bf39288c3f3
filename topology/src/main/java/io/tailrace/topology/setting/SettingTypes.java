package io.tailrace.topology.setting;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.Value;
import io.tailrace.proto.plan.Value.KindCase;
import io.tailrace.topology.model.Names;
import io.tailrace.topology.setting.SettingType.Shape;
import io.tailrace.topology.text.Suggestions;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/** The kinds of value that settings have. */
public final class SettingTypes {
  /** The {@link #TIME_ZONE} that means the zone of the machine that runs the component. */
  public static final String LOCAL_ZONE = "local";

  private static final Pattern HOST_NAME = Pattern.compile("\\w[\\w.-]{0,252}");
  private static final Pattern IPV6_ADDRESS =
      Pattern.compile("\\[?\\p{XDigit}{0,4}:\\p{XDigit}{0,4}:[\\p{XDigit}:.]{0,40}(%[\\w.-]+)?]?");

  public static final SettingType<String> TEXT = parsed("text", text -> text);
  public static final SettingType<Boolean> FLAG =
      new SettingType<>(
          "true or false", Shape.SCALAR, KindCase.FLAG, SettingTypes::flag, Value::getFlag);
  public static final SettingType<Integer> PORT = integer(1, 65535);
  public static final SettingType<Long> COUNT =
      ranged("number", Quantities::number, 0, Long.MAX_VALUE, count -> count);
  public static final SettingType<Long> SIZE =
      ranged("size", Quantities::bytes, 0, Long.MAX_VALUE, bytes -> bytes);

  /** In bytes a second. */
  public static final SettingType<Long> RATE = parsed("rate", Quantities::bytesPerSecond);

  public static final SettingType<Duration> DURATION =
      ranged("duration", Quantities::millis, 0, Quantities.MOST_MILLIS, Duration::ofMillis);
  public static final SettingType<Duration> POSITIVE_DURATION =
      ranged("duration", Quantities::millis, 1, Quantities.MOST_MILLIS, Duration::ofMillis);
  public static final SettingType<Charset> CHARSET = parsed("charset", SettingTypes::charset);
  public static final SettingType<Pattern> REGEX = parsed("regex", Pattern::compile);
  public static final SettingType<ZoneId> TIME_ZONE = parsed("time zone", SettingTypes::zone);
  public static final SettingType<String> HOST_ADDRESS = parsed("host", SettingTypes::host);
  public static final SettingType<String> CREDENTIAL_NAME =
      parsed("name", SettingTypes::credentialName);
  public static final SettingType<Map<String, String>> TEXT_MAP =
      new SettingType<>("map of text", Shape.MAP, KindCase.TEXT, Values::of, SettingTypes::textMap);

  /** Only the Flume reader fills it, since it may hold secrets. */
  public static final SettingType<Map<String, String>> FLUME_ONLY_MAP =
      new SettingType<>(
          "map, not for YAML",
          Shape.MAP,
          KindCase.TEXT,
          text -> {
            throw new InvalidValueException("only a Flume file may set it; " + Secrets.ADVICE);
          },
          SettingTypes::textMap);

  private SettingTypes() {}

  public static SettingType<Integer> integer(int least, int most) {
    String range = most == Integer.MAX_VALUE ? least + " or more" : least + " to " + most;
    return ranged("number, " + range, Quantities::number, least, most, number -> (int) number);
  }

  /** Text that {@code parser} understands, or refuses with an {@link InvalidValueException}. */
  public static <T> SettingType<T> parsed(String label, Function<String, T> parser) {
    return new SettingType<>(
        label,
        Shape.SCALAR,
        KindCase.TEXT,
        text -> {
          understand(text, parser);
          return Values.of(text);
        },
        value -> understand(value.getText(), parser));
  }

  /** One of an enum's constants, which users write in lower case. */
  public static <E extends Enum<E>> SettingType<E> choice(Class<E> choices) {
    List<E> constants = Arrays.asList(choices.getEnumConstants());
    List<String> names = constants.stream().map(c -> c.name().toLowerCase(Locale.ROOT)).toList();
    Function<String, Integer> indexOf =
        text -> {
          for (int at = 0; at < names.size(); at++) {
            if (Suggestions.folded(names.get(at)).equals(Suggestions.folded(text))) {
              return at;
            }
          }
          throw new InvalidValueException(
              quoted(text) + " is not one of " + String.join(", ", names));
        };
    return new SettingType<>(
        String.join(", ", names),
        Shape.SCALAR,
        KindCase.TEXT,
        text -> Values.of(names.get(indexOf.apply(text))),
        value -> constants.get(indexOf.apply(value.getText())));
  }

  public static <T> SettingType<List<T>> listOf(SettingType<T> item) {
    return new SettingType<>(
        "list of " + item.label(),
        Shape.LIST,
        item.kind(),
        item::parse,
        value -> value.getList().getItemsList().stream().map(item::read).toList());
  }

  private static Map<String, String> textMap(Value value) {
    Map<String, String> entries = new TreeMap<>();
    value.getMap().getEntriesMap().forEach((key, entry) -> entries.put(key, entry.getText()));
    return entries;
  }

  private static <T> SettingType<T> ranged(
      String label, ToLongFunction<String> parser, long least, long most, LongFunction<T> reader) {
    return new SettingType<>(
        label,
        Shape.SCALAR,
        KindCase.NUMBER,
        text -> Values.of(within(text, parser.applyAsLong(text), least, most)),
        value -> reader.apply(within("" + value.getNumber(), value.getNumber(), least, most)));
  }

  private static long within(String text, long number, long least, long most) {
    if (number < least) {
      throw new InvalidValueException(quoted(text) + " is too small; the least is " + least);
    }
    if (number > most) {
      throw new InvalidValueException(quoted(text) + " is too large; the most is " + most);
    }
    return number;
  }

  private static Value flag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new InvalidValueException(quoted(text) + " is neither true nor false");
    }
    return Values.of(Boolean.parseBoolean(text));
  }

  private static Charset charset(String text) {
    try {
      return Charset.forName(text);
    } catch (IllegalArgumentException e) {
      throw new InvalidValueException(
          quoted(text) + " is not a known charset, such as UTF-8, GBK, UTF-16LE or ISO-8859-1");
    }
  }

  private static <T> T understand(String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (PatternSyntaxException e) {
      throw new InvalidValueException(
          quoted(text) + " is not a regular expression: " + e.getDescription());
    }
  }

  private static ZoneId zone(String text) {
    if (text.equalsIgnoreCase(LOCAL_ZONE)) {
      return ZoneId.systemDefault();
    }
    try {
      return ZoneId.of(text, ZoneId.SHORT_IDS);
    } catch (DateTimeException e) {
      throw new InvalidValueException(
          quoted(text)
              + " is not a time zone, such as UTC, Asia/Shanghai, +05:30 or local"
              + Suggestions.hint(text, ZoneId.getAvailableZoneIds()));
    }
  }

  private static String credentialName(String text) {
    if (!Names.isValid(text)) {
      // Not quoted, since it may be the secret itself.
      throw new InvalidValueException(
          "it takes the NAME of credentials/NAME.yaml on the host: letters, digits, _ and -");
    }
    return text;
  }

  private static String host(String text) {
    if (!HOST_NAME.matcher(text).matches() && !IPV6_ADDRESS.matcher(text).matches()) {
      throw new InvalidValueException(quoted(text) + " is not a host name or an IP address");
    }
    return text;
  }
}
