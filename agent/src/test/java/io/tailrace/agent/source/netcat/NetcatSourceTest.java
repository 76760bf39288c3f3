package io.tailrace.agent.source.netcat;

import static io.tailrace.agent.testing.Waiting.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.net.Limits;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.tcp.TcpSource;
import io.tailrace.agent.testing.Destination;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Lines;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NetcatSourceTest {
  private static final int LIMIT = Source.MAX_LINE_BYTES;

  @AutoClose private final Fleet fleet = new Fleet();
  private final int port = Loopback.freePort();
  private final TestingAgent agent = fleet.agent();
  private final Destination out = agent.sink("out");

  @Test
  void repliesToEachLineOnceItIsWhole() throws Exception {
    try (Socket client = connect("")) {
      client.getOutputStream().write("one\r\n\ntw".getBytes(UTF_8));
      assertThat(client.getInputStream().readNBytes(6)).asString(UTF_8).isEqualTo("OK\nOK\n");
      assertThat(agent.metric("in", Metric.EVENTS_IN)).isEqualTo(2);

      assertThat(finish(client, "o\nlast".getBytes(UTF_8))).isEqualTo("OK\nOK\n");
    }
    out.awaitOnce(List.of("one\r", "", "two", "last"));
    agent.awaitMetric("in", Metric.CONNECTIONS, 0);
  }

  @Test
  void staysSilentIfToldNotToAcknowledge() throws Exception {
    try (Socket client = connect("acknowledge: false")) {
      assertThat(finish(client, "one\ntwo\n".getBytes(UTF_8))).isEmpty();
    }
    out.awaitOnce(List.of("one", "two"));
  }

  @Test
  void keepsTheLinesOfClientsApart() throws Exception {
    try (Socket slow = connect("")) {
      slow.getOutputStream().write("first half, ".getBytes(UTF_8));
      Lines.send(port, List.of("between"));
      finish(slow, "second half\n".getBytes(UTF_8));
    }
    out.awaitOnce(List.of("between", "first half, second half"));
  }

  @Test
  void aClientThatNeverReadsIsNotHeldUpAndIsFreedWhenItGoes() throws Exception {
    // More replies than any socket buffers hold.
    int lines = 5_000_000;
    agent.apply(
        "sources: {in: {type: netcat, port: %d}}\nsinks: {out: {type: avro, to: 'nowhere:1'}}",
        port);
    try (Socket client = Loopback.connect(port)) {
      client.getOutputStream().write("\n".repeat(lines).getBytes(UTF_8));
      client.shutdownOutput();
      agent.awaitMetric("in", Metric.EVENTS_IN, lines);
      agent.awaitMetric("in", Metric.CONNECTIONS, 1);
    }
    agent.awaitMetric("in", Metric.CONNECTIONS, 0);
  }

  @Test
  void aLineOverTheLimitIsSplitCountedAndAnsweredOnce() throws Exception {
    start("");

    Lines.send(port, List.of("a".repeat(LIMIT), "b".repeat(2 * LIMIT + 1), "short"));

    out.awaitOnce(List.of("a".repeat(LIMIT), "b".repeat(LIMIT), "b".repeat(LIMIT), "b", "short"));
    assertThat(agent.metric("in", Metric.EVENTS_SPLIT)).isEqualTo(2);
    assertThat(agent.notices("in")).contains("split");
  }

  @Test
  void unfinishedLinesPastTheirSharedLimitAreSplitAndNothingIsLost() throws Exception {
    start("");
    int count = (int) (TcpSource.MOST_UNFINISHED_BYTES / LIMIT) + 1;
    List<Socket> clients = Stream.generate(() -> Loopback.connect(port)).limit(count).toList();
    for (Socket client : clients) {
      client.getOutputStream().write("a".repeat(LIMIT).getBytes(UTF_8));
    }

    eventually(() -> assertThat(agent.metric("in", Metric.EVENTS_SPLIT)).isPositive());

    for (Socket client : clients) {
      try (client) {
        assertThat(finish(client, new byte[0])).isEqualTo("OK\n");
      }
    }
    eventually(
        () ->
            assertThat(out.lines().stream().mapToInt(String::length).sum())
                .isEqualTo(count * LIMIT));
  }

  @Test
  void clientsPastTheLimitAreClosedAndCounted() throws Exception {
    long never = Duration.ofHours(1).toMillis();
    agent.setLimits(new Limits(never, never, 1, 1));
    try (Socket silent = connect("");
        Socket busy = Loopback.connect(port)) {
      busy.getOutputStream().write("one\n".getBytes(UTF_8));
      assertThat(busy.getInputStream().readNBytes(3)).asString(UTF_8).isEqualTo("OK\n");
      assertThat(silent.getInputStream().read()).isNegative();

      try (Socket surplus = Loopback.connect(port)) {
        assertThat(surplus.getInputStream().read()).isNegative();
      }
    }
    agent.awaitMetric("in", Metric.CONNECTIONS_REFUSED, 2);
    assertThat(agent.notices("in")).contains("it was silent", "limit of 1 connections");
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "GBK"})
  void aSplitFallsBetweenCharacters(String charset) throws Exception {
    String line = "aa" + "上".repeat(LIMIT / 2);
    try (Socket client = connect("charset: " + charset)) {
      finish(client, (line + "\nend\n").getBytes(charset));
      eventually(() -> assertThat(out.lines().contains("end")).isTrue());
    }
    assertThat(String.join("", out.lines()).equals(line + "end")).as("text is intact").isTrue();
  }

  /** In UTF-16, one byte of 上 is that of a line feed. */
  @ParameterizedTest
  @ValueSource(strings = {"GBK", "UTF-16LE", "UTF-16BE", "UTF-16", "ISO-2022-JP"})
  void convertsACharsetWhereverTheBytesAreCut(String charset) throws Exception {
    byte[] bytes = "上海\nabc\n上".getBytes(charset);
    try (Socket client = connect("charset: " + charset)) {
      for (byte each : bytes) {
        client.getOutputStream().write(each);
      }
      assertThat(finish(client, new byte[0])).isEqualTo("OK\n".repeat(3));
    }
    out.awaitOnce(List.of("上海", "abc", "上"));
  }

  @Test
  void bytesThatAreNotInTheCharsetAreMarkedAndCounted() throws Exception {
    try (Socket client = connect("charset: GBK")) {
      finish(client, new byte[] {'a', (byte) 0xFF, '\n', 'b', (byte) 0xC9});
    }
    out.awaitOnce(List.of("a\uFFFD", "b\uFFFD"));
    assertThat(agent.metric("in", Metric.BYTES_UNDECODABLE)).isEqualTo(2);
  }

  private void start(String setting) throws Exception {
    agent.apply(
        "sources: {in: {type: netcat, port: %d, %s}}\nsinks: {out: {type: logger}}", port, setting);
  }

  private Socket connect(String setting) throws Exception {
    start(setting);
    return Loopback.connect(port);
  }

  /** Sends the last bytes, closes that direction, and returns the remaining replies. */
  private static String finish(Socket client, byte[] bytes) throws IOException {
    client.getOutputStream().write(bytes);
    client.shutdownOutput();
    return new String(client.getInputStream().readAllBytes(), UTF_8);
  }
}
