package io.tailrace.console;

import io.tailrace.topology.text.Printable;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Quantities as people read them. */
public final class Words {
  private static final List<String> UNITS = List.of("KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
  private static final List<String> PREFIXES = List.of("", "k", "M", "G", "T", "P", "E");

  private Words() {}

  public static String number(long number) {
    return String.format(Locale.ROOT, "%,d", number);
  }

  /** In at most five characters: "0.3", "950", "1.2k", "34.5M", "345M". */
  public static String compact(double number) {
    if (number > 0 && number < 9.95 && number != Math.rint(number)) {
      return String.format(Locale.ROOT, "%.1f", Math.max(0.1, number));
    }
    double scaled = number;
    int power = 0;
    for (; scaled >= 999.5; power++) {
      scaled /= 1000;
    }
    String pattern = power > 0 && scaled < 99.95 ? "%.1f" : "%.0f";
    return String.format(Locale.ROOT, pattern, scaled) + PREFIXES.get(power);
  }

  /** "1 node", "2 nodes". */
  public static String count(long count, String noun) {
    return number(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** "a, b and 7 more". */
  public static String some(Collection<String> names, int most) {
    return someOf(names.stream().limit(most).toList(), names.size());
  }

  /** Likewise, where only the first names are at hand. */
  public static String someOf(List<String> shown, int total) {
    int more = total - shown.size();
    return String.join(", ", shown) + (more > 0 ? " and " + number(more) + " more" : "");
  }

  /** A heading, and under it each item on one line, whatever text it holds. */
  public static String listed(String heading, List<String> items, int most) {
    return firstLines(items, most).stream()
        .map(item -> "\n  " + Printable.of(item))
        .collect(Collectors.joining("", heading, ""));
  }

  /** The first lines, and then one that counts the rest. */
  public static List<String> firstLines(List<String> lines, int most) {
    return lines.size() <= most
        ? lines
        : Stream.concat(
                lines.stream().limit(most),
                Stream.of("and " + number(lines.size() - most) + " more"))
            .toList();
  }

  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    return String.format(
        Locale.ROOT, "%.1f %s", bytes / Math.pow(1024, power), UNITS.get(power - 1));
  }

  public static String age(long millis) {
    Duration age = Duration.ofMillis(Math.max(0, millis));
    if (age.toMinutes() < 2) {
      return age.toSeconds() + "s";
    } else if (age.toHours() < 2) {
      return age.toMinutes() + "m";
    }
    return age.toDays() < 2 ? age.toHours() + "h" : age.toDays() + "d";
  }

  /** Like an {@link #age}, but finer when it is short: "40ms", "1.2s". */
  public static String delay(long millis) {
    if (millis < 1000) {
      return millis + "ms";
    }
    return millis < 10_000 ? millis / 1000 + "." + millis % 1000 / 100 + "s" : age(millis);
  }

  /** ROLLING_OUT as "rolling out". */
  public static String of(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** "2027-01-02T14:00:00Z". */
  public static String time(long epochMillis) {
    return Instant.ofEpochSecond(epochMillis / 1000).toString();
  }
}
