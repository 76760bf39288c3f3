package io.tailrace.agent.source.syslog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.agent.host.Clock;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.testing.Destination;
import io.tailrace.agent.testing.FaultyDisk;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SyslogSourceTest {
  @AutoClose private final Fleet fleet = new Fleet();
  private final int port = Loopback.freePort();
  private final TestingAgent agent = fleet.agent();
  private final Destination out = agent.sink("out");

  @Test
  void takesBothFramingsHoweverTheBytesAreCut() throws Exception {
    start("syslogtcp");
    byte[] bytes =
        "18 <13>1 - h one\ntwo\n<13>1 - h three\n\n12 <b>no count\n14 <13>1 - h four<13>1 - h last"
            .getBytes(UTF_8);
    try (Socket client = Loopback.connect(port)) {
      for (byte each : bytes) {
        client.getOutputStream().write(each);
      }
    }
    out.awaitOnce(List.of("one\ntwo", "three", "12 <b>no count", "four", "last"));
  }

  @Test
  void aMessageOverTheLimitIsSplitAndMarked() throws Exception {
    start("syslogtcp");
    String message = "<13>1 - h " + "x".repeat(Source.MAX_LINE_BYTES);
    try (Socket client = Loopback.connect(port)) {
      client
          .getOutputStream()
          .write((message.length() + " " + message + "<13>1 - h next\n").getBytes(UTF_8));
    }
    out.awaitOnce(List.of("x".repeat(Source.MAX_LINE_BYTES - 10), "x".repeat(10), "next"));
    assertThat(out.events().get(0).headers()).containsEntry("flume.syslog.status", "Incomplete");
  }

  @Test
  void aDatagramIsOneMessageAndOutlivesAFailingDisk() throws Exception {
    start("syslogudp");
    agent.disk().fail(FaultyDisk.Fault.FAILED_SYNC, "");
    byte[] bytes = "<13>1 2024-01-05T03:04:05.5+02:00 h one\ntwo\n".getBytes(UTF_8);
    try (DatagramSocket client = new DatagramSocket()) {
      client.send(new DatagramPacket(bytes, bytes.length, InetAddress.getLoopbackAddress(), port));
    }
    agent.awaitProblem("in", "cannot write the journal");
    agent.disk().heal();

    out.awaitOnce(List.of("one\ntwo"));
    assertThat(out.events().get(0).headers()).containsEntry("timestamp", "1704416645500");
  }

  @Test
  void aTimeWithNoYearIsAtMostAMonthAhead() {
    Clock clock =
        new Clock() {
          @Override
          public long epochMillis() {
            return Instant.parse("2101-01-01T00:10:00Z").toEpochMilli();
          }

          @Override
          public long tickMillis() {
            return 0;
          }
        };
    SyslogTimes times = new SyslogTimes(ZoneOffset.UTC, clock);

    assertThat(times.epochMillis("Dec 31 23:59:59"))
        .hasValue(Instant.parse("2100-12-31T23:59:59Z").toEpochMilli());
    assertThat(times.epochMillis("Jan  2 00:00:00"))
        .hasValue(Instant.parse("2101-01-02T00:00:00Z").toEpochMilli());
    assertThat(times.epochMillis("Foo 31 23:59:59")).isEmpty();
  }

  @Test
  void aTakenUdpPortRefusesThePlan() throws Exception {
    try (DatagramSocket holder = new DatagramSocket(port, InetAddress.getLoopbackAddress())) {
      assertThatThrownBy(() -> start("syslogudp"))
          .hasMessageContaining(holder.getLocalPort() + " (UDP)");
    }
  }

  private void start(String type) throws Exception {
    agent
        .apply("sources: {in: {type: %s, port: %d}}\nsinks: {out: {type: logger}}", type, port)
        .awaitHealthy();
  }
}
