package io.tailrace.agent.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.batch.Events;
import io.tailrace.agent.batch.MalformedBatchException;
import io.tailrace.agent.testing.Lines;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Batches: whatever opens can be copied, and the copy holds the same events. */
final class BatchTarget implements FuzzTarget {
  private final BatchBuilder builder = new BatchBuilder();
  private final Events events = new Events();
  private final Events copy = new Events();

  @Override
  public List<byte[]> seeds() {
    byte[] body = "two\nlines".getBytes(UTF_8);
    builder.startRun(1, Map.of("k", "v"));
    builder.add(body, 0, 3);
    builder.startRun(2, Map.of());
    builder.add(body, 0, body.length);
    return Stream.of(builder.build(), Lines.batch(Lines.numbered("line", 9)))
        .map(batch -> batch.encoded().array())
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    try {
      events.open(Batch.wrap(ByteBuffer.wrap(input)));
    } catch (MalformedBatchException refused) {
      return false;
    }
    builder.addAll(events, 0, events.count());
    assertThat(Lines.bodies(copy.open(builder.build()))).isEqualTo(Lines.bodies(events));
    return true;
  }
}
