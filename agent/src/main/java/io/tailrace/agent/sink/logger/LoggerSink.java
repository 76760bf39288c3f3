package io.tailrace.agent.sink.logger;

import io.tailrace.agent.batch.Events;
import io.tailrace.agent.batch.Run;
import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.sink.Ledger;
import io.tailrace.agent.sink.Sink;
import io.tailrace.agent.sink.SinkContext;
import io.tailrace.topology.component.LoggerSinkType;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Shows each event as one line of the agent's log. */
public final class LoggerSink implements Sink {
  private static final Logger LOG = LoggerFactory.getLogger(LoggerSink.class);

  private final Ledger ledger;
  private final int maxBytes;
  private final Events events = new Events();

  public LoggerSink(SinkContext context, Ledger ledger) {
    this.ledger = ledger;
    maxBytes = context.settings().get(LoggerSinkType.MAX_BYTES);
  }

  @Override
  public void write(Delivery delivery) throws IOException {
    events.open(delivery.batch());
    for (Run run : events.runs()) {
      String headers = Printable.of(run.headers().toString());
      for (int event = run.firstEvent(); event < run.endEvent(); event++) {
        int shown = Math.min(maxBytes, events.length(event));
        String body =
            new String(events.bytes(), events.offset(event), shown, StandardCharsets.UTF_8);
        String more = shown < events.length(event) ? "..." : "";
        LOG.info("Event: { headers:{} body: {}{} }", headers, Printable.of(body), more);
      }
    }
    ledger.acknowledge(events.count());
  }

  @Override
  public long poll() {
    return Long.MAX_VALUE;
  }

  @Override
  public void close() {}
}
