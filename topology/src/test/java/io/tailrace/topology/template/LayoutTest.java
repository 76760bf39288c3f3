package io.tailrace.topology.template;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.topology.setting.InvalidValueException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LayoutTest {
  private static final long TIME = Instant.parse("2024-01-05T13:04:05.678Z").toEpochMilli();

  @ParameterizedTest
  @CsvSource({
    "%Y %y %m %n %b %B, 2024 24 01 1 Jan January",
    "%d %e %j %a %A, 05 5 005 Fri Friday",
    "%H %k %I %l %p %M %S %z, 15 15 03 3 PM 04 05 +0200",
    "%s %t, 1704459845 1704459845678",
    "%D, 01/05/24",
    "%c, Fri Jan 5 15%3A04%3A05 2024",
    "%Y%%%m 100% %-, 2024%01 100% %-",
    "%{app.v-1}_%{none}, web_unknown",
    "%[localhost] %[ip] %[FQDN], LOCALHOST IP FQDN",
    "%Y//a///%m/, 2024/a/01"
  })
  void expandsFlumesEscapes(String template, String folder) {
    Layout layout = layout("/" + template, "p", "+02:00", Duration.ZERO);

    assertThat(layout.place(TIME, Map.of("app.v-1", "web")).folder()).isEqualTo(folder + "/");
  }

  @ParameterizedTest
  @CsvSource({
    "PT10S, UTC, 2024-01-05T13:04:19Z, 05 130410 +0000",
    "PT7M, UTC, 2024-01-05T13:59:59Z, 05 135600 +0000",
    "PT60M, +05:30, 2024-01-05T13:04:05Z, 05 180000 +0530",
    "PT24H, +05:30, 2024-01-05T18:30:00Z, 06 000000 +0530",
    "PT10M, Europe/Berlin, 2024-10-27T00:35:00Z, 27 023000 +0200",
    "PT10M, Europe/Berlin, 2024-10-27T01:35:00Z, 27 023000 +0100",
    "PT2H, Europe/Berlin, 2024-03-31T01:35:00Z, 31 030000 +0200"
  })
  void roundsInTheZone(Duration step, String zone, Instant time, String prefix) {
    Layout layout = layout("/", "%d %H%M%S %z %t", zone, step);

    assertThat(layout.place(time.toEpochMilli(), Map.of()).prefix())
        .isEqualTo(prefix + " " + time.toEpochMilli());
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs://nn:8020/logs/dt=%Y/x, hdfs://nn:8020, /logs",
    "HDFS://name_service, hdfs://name_service, /",
    "hdfs:///a//100%%/, hdfs://, /a/100%",
    "hdfs://[::1]:8020/a, hdfs://[::1]:8020, /a",
    "abfs://logs@account.example/a, abfs://logs@account.example, /a",
    "file:/tmp/a b/%H, file://, /tmp/a b",
    "/logs/%Y, '', /logs",
    "../logs/%Y, '', ../logs",
    "%Y, '', ."
  })
  void findsTheFixedPart(String path, String store, String folder) {
    assertThat(PathTemplate.parse(path))
        .extracting(PathTemplate::store, PathTemplate::fixedFolder)
        .containsExactly(store, folder);
  }

  @ParameterizedTest
  @CsvSource({
    "hdfs://%{host}/logs, cannot hold escapes",
    "hdfs://nn:80x/logs, not a valid host and port",
    "hdfs://nn:80200/logs, not a valid host and port",
    "hdfs://n n/logs, not a valid URL",
    "namenode:8020/logs, a URL begins like",
    "file://tmp/logs, three slashes",
    "/logs/%H:%M, cannot hold ':'",
    "/logs/%F, %F is not an escape",
    "/logs/%{app, closing bracket",
    "/logs/%{a b}, closing bracket",
    "/logs/%[mac], %[mac] is not an escape",
    "/logs/%Y/../x, before the first escape",
    "'', empty"
  })
  void refusesAMistakenPath(String path, String message) {
    assertThatThrownBy(() -> PathTemplate.parse(path))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({"'', hidden", "a/, hidden", "../a, before the first escape"})
  void refusesAMistakenPrefix(String prefix, String message) {
    assertThatThrownBy(() -> PrefixTemplate.parse(prefix)).hasMessageContaining(message);
  }

  static Layout layout(String path, String prefix, String zone, Duration round) {
    return new Layout(
        PathTemplate.parse(path),
        PrefixTemplate.parse(prefix),
        ZoneId.of(zone),
        Rounding.of(round),
        HostEscape::name);
  }
}
