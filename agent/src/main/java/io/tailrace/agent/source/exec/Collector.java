package io.tailrace.agent.source.exec;

import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.agent.source.Transcoder;
import io.tailrace.topology.component.ExecSourceType;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.model.Metric;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** Turns a command's output into records of the journal, and keeps each until it is synced. */
final class Collector {
  private final SourceContext context;
  private final Map<String, String> headers = new LinkedHashMap<>();
  private final BatchBuilder builder = new BatchBuilder();
  private final LineCutter cutter = new LineCutter(builder, this::noteSplit);
  private final Deque<Batch> unstored = new ArrayDeque<>();
  private Optional<Transcoder> transcoder;

  Collector(SourceContext context) {
    this.context = context;
    String hostHeader = context.settings().get(TaildirSourceType.HOST_HEADER);
    if (!hostHeader.isEmpty()) {
      headers.put(hostHeader, context.hostName());
    }
    headers.putAll(context.settings().get(TaildirSourceType.HEADERS));
    transcoder = newTranscoder();
  }

  /** Takes what has come, and says whether there was any. */
  boolean take(Pipe output) {
    ByteBuffer chunk = output.take(context.journal().batchBytes());
    boolean any = chunk.hasRemaining();
    if (any) {
      add(chunk);
    }
    return any;
  }

  void add(ByteBuffer output) {
    cut(output, false);
  }

  /** The command has written its last byte. */
  void end() {
    cut(ByteBuffer.allocate(0), true);
    transcoder = newTranscoder();
  }

  void store() throws JournalException {
    while (!unstored.isEmpty()) {
      context.journal().append(unstored.element(), Map.of());
      context.journal().sync();
      unstored.remove();
    }
  }

  int unstoredBatches() {
    return unstored.size();
  }

  long unstoredEvents() {
    return unstored.stream().mapToLong(Batch::events).sum();
  }

  private void cut(ByteBuffer chunk, boolean last) {
    builder.startRun(context.clock().epochMillis(), headers);
    cutter.cut(transcoder.map(text -> text.convert(chunk, last)).orElse(chunk));
    if (last) {
      cutter.end();
    }
    if (!builder.isEmpty()) {
      unstored.add(builder.build());
    }
  }

  private Optional<Transcoder> newTranscoder() {
    return context
        .settings()
        .find(ExecSourceType.ENCODING)
        .filter(charset -> !charset.equals(StandardCharsets.UTF_8))
        .map(charset -> new Transcoder(charset, context.health()));
  }

  private void noteSplit() {
    context.health().add(Metric.EVENTS_SPLIT, 1);
    context.health().notice("split", "lines over 1 MiB were split into several events");
  }
}
