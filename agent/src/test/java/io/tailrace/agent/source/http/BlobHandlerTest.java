package io.tailrace.agent.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.testing.Destination;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BlobHandlerTest {
  private static final String FORM =
      """
      POST %s HTTP/1.1\r
      Content-Type: application/x-www-form-urlencoded\r
      Content-Length: %d\r
      \r
      %s""";

  @AutoClose private final Fleet fleet = new Fleet();

  @Test
  void aSemicolonIsPartOfAValue() throws Exception {
    assertThat(headersOf("/?system=X11;Linux&n=1", "tags=a;b"))
        .containsEntry("system", "X11;Linux")
        .containsEntry("n", "1")
        .containsEntry("tags", "a;b")
        .doesNotContainKeys("Linux", "b");
  }

  @Test
  void aQueryIsUtf8WhetherOrNotItIsEscaped() throws Exception {
    assertThat(headersOf("/?raw=München&escaped=M%C3%BCnchen", "one"))
        .containsEntry("raw", "München")
        .containsEntry("escaped", "München");
  }

  private Map<String, String> headersOf(String url, String form) throws Exception {
    int port = Loopback.freePort();
    TestingAgent agent = fleet.agent();
    Destination out = agent.sink("out");
    agent
        .apply(
            "sources: {in: {type: http, port: %d, handler: blob}}\nsinks: {out: {type: logger}}",
            port)
        .awaitHealthy();
    try (Socket client = Loopback.connect(port)) {
      client.getOutputStream().write(FORM.formatted(url, form.length(), form).getBytes(UTF_8));
      assertThat(client.getInputStream().readNBytes(12)).asString(UTF_8).isEqualTo("HTTP/1.1 200");
    }
    out.awaitOnce(List.of(form));
    return out.events().get(0).headers();
  }
}
