package io.tailrace.agent.sink.logger;

import static io.tailrace.agent.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.runtime.AgentRuntime;
import io.tailrace.agent.testing.AvroPeer;
import io.tailrace.agent.testing.LogCapture;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoggerSinkTest {
  @TempDir private Path stateDir;
  @AutoClose private final LogCapture log = new LogCapture(LoggerSink.class);

  @Test
  void showsEachEventAsOneHarmlessLine() throws Exception {
    int port = Loopback.freePort();
    String headers = "02" + AvroPeer.string("k") + AvroPeer.string("{}\n") + "00";
    try (AgentRuntime runtime = AgentRuntime.open(stateDir, "host")) {
      runtime.apply(
          TestingAgent.plan(
              "sources: {in: {type: avro, port: %d}}\nsinks: {out: {type: logger, maxBytes: 10}}",
              port),
          true);
      try (AvroPeer client = new AvroPeer(Loopback.connect(port))) {
        client.call(
            AvroPeer.HANDSHAKE,
            AvroPeer.appendBatch(List.of("héllo", "0123456789abc", "\u001b[2J\nx")));
        client.call("00" + AvroPeer.string("append") + headers + AvroPeer.string(""));
      }
      eventually(() -> assertThat(log.messages()).hasSize(4));
    }

    assertThat(log.messages())
        .containsExactly(
            "Event: { headers:{} body: héllo }",
            "Event: { headers:{} body: 0123456789... }",
            "Event: { headers:{} body: \\u001b[2J\\nx }",
            "Event: { headers:{k={}\\n} body:  }");
  }
}
