package io.tailrace.agent.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.testing.Destination;
import io.tailrace.agent.testing.FaultyDisk;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HttpSourceTest {
  @AutoClose private final Fleet fleet = new Fleet();
  private final int port = Loopback.freePort();
  private final TestingAgent agent = fleet.agent();
  private final Destination out = agent.sink("out");

  @Test
  void answersPipelinedRequestsInOrderAndStoresNothingOfABadOne() throws Exception {
    start("");
    String chunked =
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n4\r\n[{bo\r\n8\r\ndy:two}]\r\n0\r\n\r\n";

    String replies =
        exchange(
            post("[{headers: [], body: one}]")
                + post("[{body: no}, 7]")
                + post("")
                + chunked
                + post("[{body: torn}]   ").strip());

    assertThat(
            replies
                .lines()
                .filter(line -> line.startsWith("HTTP/"))
                .map(line -> line.split(" ")[1]))
        .containsExactly("200", "400", "400", "200");
    out.awaitOnce(List.of("one", "two"));
  }

  @Test
  void refusesWhatIsOverALimitOrNotHttp() throws Exception {
    start("handler: blob, maxRequestSize: 4");

    assertThat(exchange(post("12345"))).startsWith("HTTP/1.1 413");
    assertThat(exchange("GET /" + "x".repeat(9_000) + " HTTP/1.1\r\n\r\n"))
        .startsWith("HTTP/1.1 400");
    assertThat(exchange("DELETE / HTTP/1.1\r\n\r\n")).startsWith("HTTP/1.1 405");
    assertThat(exchange(post("1234"))).startsWith("HTTP/1.1 200");
    out.awaitOnce(List.of("1234"));
  }

  @Test
  void aRequestOfMoreEventsThanABatchHoldsIsStoredWhole() throws Exception {
    start("");
    List<String> bodies = IntStream.range(0, 70_000).mapToObj(Integer::toString).toList();
    String json =
        bodies.stream()
            .map(body -> "{headers: {n: %s}, body: %1$s}".formatted(body))
            .toList()
            .toString();

    assertThat(exchange(post(json))).startsWith("HTTP/1.1 200");
    out.awaitOnce(bodies);
  }

  @Test
  void largeRequestsThatAreAnsweredOneByOneAreAllStored() throws Exception {
    agent
        .applyFlume(
            """
            a1.sources = in
            a1.channels = c
            a1.sinks = out
            a1.sources.in.type = http
            a1.sources.in.bind = 127.0.0.1
            a1.sources.in.port = %d
            a1.sources.in.channels = c
            a1.channels.c.type = memory
            a1.sinks.out.type = logger
            a1.sinks.out.channel = c
            """,
            port)
        .awaitHealthy();
    List<String> bodies = IntStream.range(0, 5).mapToObj(n -> n + "x".repeat(100_000)).toList();

    String replies =
        exchange(String.join("", bodies.stream().map(b -> post("[{body: '" + b + "'}]")).toList()));

    assertThat(replies.lines().filter("HTTP/1.1 200 OK"::equals)).hasSize(5);
    agent.sink("out").awaitOnce(bodies);
  }

  @Test
  void acknowledgesNothingThatIsNotSynced() throws Exception {
    start("");
    agent.disk().fail(FaultyDisk.Fault.FAILED_SYNC, "");
    try (Socket client = Loopback.connect(port)) {
      client.getOutputStream().write(post("[{body: one}]").getBytes(UTF_8));
      agent.awaitProblem("in", "cannot write the journal");
      assertThat(client.getInputStream().available()).isZero();

      agent.disk().heal();
      assertThat(client.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
    }
    out.awaitOnce(List.of("one"));
  }

  private void start(String settings) throws Exception {
    agent
        .apply(
            "sources: {in: {type: http, port: %d, %s}}\nsinks: {out: {type: logger}}",
            port, settings)
        .awaitHealthy();
  }

  private static String post(String body) {
    return "POST / HTTP/1.1\r\nContent-Length: " + body.length() + "\r\n\r\n" + body;
  }

  private String exchange(String requests) throws IOException {
    try (Socket client = Loopback.connect(port)) {
      client.getOutputStream().write(requests.getBytes(UTF_8));
      client.shutdownOutput();
      return new String(client.getInputStream().readAllBytes(), UTF_8);
    }
  }
}
