package io.tailrace.agent.batch;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.agent.testing.Lines;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ForkJoinTask;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class BatchPropertiesTest {
  record Event(long time, Map<String, String> headers, String body) {}

  private final BatchBuilder builder = new BatchBuilder();
  private final Events view = new Events();

  @Property(seed = "1", tries = 300)
  void eventsComeBackAsTheyWereAddedByEitherMethod(
      @ForAll("events") List<Event> events, @ForAll Random random) throws IOException {
    for (Event event : events) {
      builder.startRun(event.time(), event.headers());
      byte[] framed = ("<" + event.body() + "\n>").getBytes(ISO_8859_1);
      if (random.nextBoolean() && !event.body().contains("\n")) {
        builder.addLines(framed, 1, framed.length - 2, 1);
      } else {
        builder.add(framed, 1, framed.length - 3);
      }
    }

    Batch batch = builder.build();

    assertThat(batch.bodyBytes())
        .isEqualTo(events.stream().mapToInt(event -> event.body().length() + 1).sum());
    assertThat(read(atAnOffset(batch))).isEqualTo(events);
  }

  @Property(seed = "2", tries = 300)
  void aRangeOfABatchKeepsItsTimesAndHeaders(
      @ForAll("events") List<Event> events, @ForAll Random random) throws IOException {
    int from = random.nextInt(events.size());
    int to = random.nextInt(from, events.size()) + 1;

    builder.addAll(view.open(batchOf(events)), from, to);

    assertThat(read(builder.build())).isEqualTo(events.subList(from, to));
  }

  @Property(seed = "3", tries = 300)
  void aBatchThatIsCutShortIsMalformed(
      @ForAll("events") List<Event> events, @ForAll Random random) {
    ByteBuffer bytes = batchOf(events).encoded();
    bytes.limit(random.nextInt(bytes.limit()));

    assertThatThrownBy(() -> view.open(Batch.wrap(bytes)))
        .isInstanceOf(MalformedBatchException.class);
  }

  @Property(seed = "4", tries = 500)
  void lineFeedsAreFoundAsBySearchingByteByByte(
      @ForAll("bodies") String text, @ForAll Random random) {
    int from = random.nextInt(text.length() + 1);
    int to = random.nextInt(from, text.length() + 1);

    assertThat(LineFeeds.next(text.getBytes(ISO_8859_1), from, to))
        .isEqualTo(text.substring(0, to).indexOf('\n', from));
  }

  @Property(seed = "5", tries = 100)
  void batchesThatAreBuiltAsideKeepTheirOwnEvents(@ForAll Random random) throws IOException {
    List<String> bodies = new ArrayList<>();
    List<ForkJoinTask<Batch>> batches = new ArrayList<>();
    for (int at = 0; at < 6; at++) {
      String body = Long.toString(random.nextLong()).repeat(random.nextInt(20_000));
      bodies.add(body);
      builder.add(body.getBytes(ISO_8859_1), 0, body.length());
      if (random.nextInt(3) > 0) {
        batches.add(builder.buildAside());
      } else {
        Batch built = builder.build();
        batches.add(ForkJoinTask.adapt(() -> built).fork());
      }
    }

    for (int at = 0; at < bodies.size(); at++) {
      assertThat(read(batches.get(at).join()))
          .containsExactly(new Event(0, Map.of(), bodies.get(at)));
    }
  }

  @Example
  void aBatchThatIsNotCompressedOpensWhateverItsLength() throws IOException {
    BatchBuilder plain = new BatchBuilder(() -> Batch.TARGET_BYTES, false);
    for (int length = 0; length < 1_000; length++) {
      String body = "x".repeat(length);
      plain.add(body.getBytes(ISO_8859_1), 0, length);

      assertThat(read(atAnOffset(plain.build()))).containsExactly(new Event(0, Map.of(), body));
    }
  }

  @Example
  void aLargeBatchThatCompressesAsWellAsAnyCanOpens() throws IOException {
    builder.add(new byte[32 << 20], 0, 32 << 20);

    assertThat(view.open(atAnOffset(builder.build())).length(0)).isEqualTo(32 << 20);
  }

  @Example
  void aSizeThatTheBlockCannotHoldIsRefusedBeforeItIsAllocated() {
    ByteBuffer bytes =
        ByteBuffer.allocate(100)
            .putInt(Batch.VERSION)
            .putInt(1)
            .putInt(1)
            .putInt(Batch.MAX_RAW_BYTES);

    assertThatThrownBy(() -> Batch.wrap(bytes.rewind()))
        .isInstanceOf(MalformedBatchException.class);
  }

  @Example
  void aNewerFormatIsNamed() {
    ByteBuffer bytes = Lines.batch(List.of("line")).encoded().putInt(0, Batch.VERSION + 1);

    assertThatThrownBy(() -> Batch.wrap(bytes)).hasMessageContaining("batch format 2");
  }

  @Provide
  Arbitrary<List<Event>> events() {
    Arbitrary<Map<String, String>> headers =
        Arbitraries.of(Map.of(), Map.of("k", "v"), Map.of("", "", "語", "\n😀"));
    return Combinators.combine(Arbitraries.of(0L, -1L, Long.MAX_VALUE), headers, bodies())
        .as(Event::new)
        .list()
        .ofMinSize(1)
        .ofMaxSize(30);
  }

  /** One char a byte, with those that differ from a line feed in a single bit. */
  @Provide
  Arbitrary<String> bodies() {
    Arbitrary<String> awkward =
        Arbitraries.strings().withChars("\n\0\u000b\u008a\u00ffa").ofMaxLength(40);
    return Arbitraries.oneOf(awkward, Arbitraries.strings().alpha().ofMaxLength(40));
  }

  private static Batch batchOf(List<Event> events) {
    BatchBuilder builder = new BatchBuilder();
    for (Event event : events) {
      builder.startRun(event.time(), event.headers());
      builder.add(event.body().getBytes(ISO_8859_1), 0, event.body().length());
    }
    return builder.build();
  }

  /** As a batch lies within a frame or a record. */
  private static Batch atAnOffset(Batch batch) throws IOException {
    ByteBuffer larger = ByteBuffer.allocate(7 + batch.encoded().remaining()).position(7);
    return Batch.wrap(larger.put(batch.encoded()).position(7));
  }

  private List<Event> read(Batch batch) throws IOException {
    List<Event> events = new ArrayList<>();
    for (Run run : view.open(batch).runs()) {
      for (int event = run.firstEvent(); event < run.endEvent(); event++) {
        String body = new String(view.bytes(), view.offset(event), view.length(event), ISO_8859_1);
        events.add(new Event(run.timeMillis(), run.headers(), body));
      }
    }
    return events;
  }
}
