package io.tailrace.agent.runtime;

import static io.tailrace.agent.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.sink.Sink;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Lines;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HungSinkTest {
  @AutoClose private final Fleet fleet = new Fleet();
  private final TestingAgent agent = fleet.agent();
  private final HungSink sink = new HungSink();

  @Test
  void aStopInterruptsAWriteThatHangsWhileItsEventsGrowOlder() throws Exception {
    int port = Loopback.freePort();
    agent.replaceSink("logger", (context, ledger) -> sink);
    try {
      agent.apply("sources: {in: {type: netcat, port: %d}}\nsinks: {out: {type: logger}}", port);
      Lines.send(port, List.of("line"));
      eventually(() -> assertThat(sink.writing).isTrue());

      CompletableFuture<Void> stopped = CompletableFuture.runAsync(agent::stop);

      eventually(() -> assertThat(stopped).isCompleted());
      assertThat(sink.interrupted).isTrue();
    } finally {
      sink.testEnded.countDown();
    }
  }

  private static final class HungSink implements Sink {
    final CountDownLatch testEnded = new CountDownLatch(1);
    volatile boolean writing;
    volatile boolean interrupted;

    @Override
    public void write(Delivery delivery) throws IOException {
      writing = true;
      try {
        testEnded.await();
      } catch (InterruptedException e) {
        interrupted = true;
      }
      throw new InterruptedIOException();
    }

    @Override
    public long poll() {
      return Long.MAX_VALUE;
    }

    @Override
    public void finish() {}

    @Override
    public void close() {}
  }
}
