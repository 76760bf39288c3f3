package io.tailrace.agent.source.seq;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.topology.component.SeqSourceType;
import java.io.IOException;
import java.util.Map;

/** Counts from 0. The next number is its progress, so a restart goes on where it was. */
public final class SeqSource implements Source {
  private static final String NEXT = "next";

  private final SourceContext context;
  private final long total;
  private final BatchBuilder builder;

  public SeqSource(SourceContext context) {
    this.context = context;
    builder = context.journal().newBuilder();
    total = context.settings().find(SeqSourceType.TOTAL_EVENTS).orElse(Long.MAX_VALUE);
  }

  @Override
  public long poll() throws IOException {
    JournalWriter journal = context.journal();
    ByteString stored = journal.progress().get(NEXT);
    long next = stored == null ? 0 : Long.parseLong(stored.toStringUtf8());
    if (next >= total || !journal.hasRoom()) {
      return Long.MAX_VALUE;
    }
    builder.startRun(context.clock().epochMillis(), Map.of());
    for (; next < total && !builder.isFull(); next++) {
      byte[] body = Long.toString(next).getBytes(US_ASCII);
      builder.add(body, 0, body.length);
    }
    journal.append(builder.build(), Map.of(NEXT, ByteString.copyFromUtf8(Long.toString(next))));
    journal.sync();
    return 0;
  }

  @Override
  public void rewind() {}

  @Override
  public void close() {}
}
