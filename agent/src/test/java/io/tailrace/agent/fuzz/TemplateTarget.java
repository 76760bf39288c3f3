package io.tailrace.agent.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.template.Layout;
import io.tailrace.topology.template.PathTemplate;
import io.tailrace.topology.template.PrefixTemplate;
import io.tailrace.topology.template.Rounding;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Path templates. The input's lines are a path, a file prefix and a header's value: no three of
 * them may name anything outside the path's fixed part.
 */
final class TemplateTarget implements FuzzTarget {
  private static final long TIME_MILLIS = 1_700_000_000_000L;
  private static final int LONGEST_NAME_BYTES = 255;

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "hdfs://namenode:8020/logs/%{a}/%Y-%m-%d/%H\nevents\nweb",
            "file:///data/%[IP]/.%{a}%%\nx/%{a}-%t\n../x", "logs/%D/%c\n%{a}\n" + "語".repeat(90))
        .map(seed -> seed.getBytes(UTF_8))
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) {
    String[] lines = new String(input, UTF_8).split("\n", 3);
    if (lines.length < 3) {
      return false;
    }
    Layout layout;
    try {
      layout =
          new Layout(
              PathTemplate.parse(lines[0]),
              PrefixTemplate.parse(lines[1]),
              ZoneId.of("UTC"),
              Rounding.of(Duration.ZERO),
              escape -> "host");
    } catch (InvalidValueException refused) {
      return false;
    }
    Layout.Place place = layout.place(TIME_MILLIS, Map.of("a", lines[2]));
    // A dot and a number follow the prefix.
    for (String name : (place.folder() + place.prefix() + ".1").split("/", -1)) {
      assertThat(name).isNotIn("", ".", "..").doesNotContain(":", "\\", "\0", "\n");
      assertThat(name.getBytes(UTF_8).length).isLessThanOrEqualTo(LONGEST_NAME_BYTES);
    }
    assertThat(place.prefix()).doesNotContain("/");
    return true;
  }
}
