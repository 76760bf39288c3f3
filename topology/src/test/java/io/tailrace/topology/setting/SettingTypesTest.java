package io.tailrace.topology.setting;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingTypesTest {
  private static final Map<String, SettingType<?>> TYPES =
      Map.ofEntries(
          Map.entry("rate", SettingTypes.RATE),
          Map.entry("size", SettingTypes.SIZE),
          Map.entry("duration", SettingTypes.DURATION),
          Map.entry("flag", SettingTypes.FLAG),
          Map.entry("port", SettingTypes.PORT),
          Map.entry("count", SettingTypes.COUNT),
          Map.entry("charset", SettingTypes.CHARSET),
          Map.entry("regex", SettingTypes.REGEX),
          Map.entry("zone", SettingTypes.TIME_ZONE),
          Map.entry("host", SettingTypes.HOST_ADDRESS),
          Map.entry("choice", SettingTypes.choice(ChronoUnit.class)));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          size     | 128MiB       | 134217728
          size     | 1GB          | 1000000000
          size     | 1.5 gib      | 1610612736
          size     | 4096         | 4096
          rate     | 5MiB/s       | 5242880
          rate     | 1.5 mb / sec | 1500000
          rate     | 1000B/s      | 1000
          duration | 250ms        | PT0.25S
          duration | 1h30m        | PT1H30M
          duration | 1h 30m       | PT1H30M
          duration | 5 minutes    | PT5M
          duration | 1.5d         | PT36H
          duration | 0            | PT0S
          flag     | True         | true
          flag     | false        | false
          port     | 65535        | 65535
          charset  | gbk          | GBK
          regex    | ^\\d+        | ^\\d+
          zone     | Asia/Kolkata | Asia/Kolkata
          zone     | JST          | Asia/Tokyo
          host     | fe80::1      | fe80::1
          host     | db_1.example | db_1.example
          choice   | half-days    | HalfDays
          """)
  void reads(String type, String text, String expected) {
    assertThat(TYPES.get(type).read(TYPES.get(type).parse(text))).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          size     | 128M                 | write it like 512KiB
          size     | 1,5GB                | is not a size
          size     | -1                   | is not a size
          size     | 99999999999TiB       | is too large
          rate     | 5000                 | is not a rate; write bytes a second
          rate     | 5000/s               | is not a rate
          rate     | 5MiB                 | is not a rate
          rate     | 5MB/min              | is not a rate
          rate     | 100Mb/s              | looks like bits
          rate     | 0KB/s                | the least is 1KB/s
          duration | 300                  | needs a unit: write 300ms, 300s or 300m
          duration | 1h30                 | is not a duration
          duration | ""                   | is not a duration
          duration | 0.1ms                | not a whole number of milliseconds
          duration | 99999999d            | is too large
          flag     | yes                  | neither true nor false
          port     | 0                    | the least is 1
          port     | 65536                | the most is 65535
          port     | 80.5                 | is not a whole number
          count    | 99999999999999999999 | is too large
          charset  | ansi x               | is not a known charset
          regex    | (a                   | Unclosed group
          zone     | Asia/Shangai         | did you mean 'Asia/Shanghai'?
          host     | node2:80             | is not a host name
          choice   | fortnights           | is not one of nanos, micros
          """)
  void refuses(String type, String text, String cause) {
    assertThatThrownBy(() -> TYPES.get(type).parse(text))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageStartingWith("'" + text + "'")
        .hasMessageContaining(cause);
  }
}
