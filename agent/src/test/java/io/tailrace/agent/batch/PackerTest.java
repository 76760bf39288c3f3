package io.tailrace.agent.batch;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class PackerTest {
  private static final byte[] TEXT = new byte[Batch.TARGET_BYTES];
  private static final byte[] NOISE = new byte[Batch.TARGET_BYTES];

  static {
    new Random(1).nextBytes(NOISE);
  }

  private final BatchBuilder builder = new BatchBuilder();

  @Test
  void textAmongSomeNoiseIsCompressed() throws IOException {
    for (int round = 0; round < 3; round++) {
      addNoise(3);
      assertThat(shrinks(TEXT)).isTrue();
    }
  }

  @Test
  void muchNoisePausesCompressionForSevenFullBatches() throws IOException {
    addNoise(4);

    for (int batch = 0; batch < 7; batch++) {
      assertThat(shrinks(TEXT)).isFalse();
    }
    assertThat(shrinks(TEXT)).isTrue();
    addNoise(1);
    assertThat(shrinks(TEXT)).isTrue();
  }

  @Test
  void smallAndHugeBatchesAreCompressedDuringAPause() throws IOException {
    addNoise(4);

    assertThat(shrinks(new byte[1_000])).isTrue();
    assertThat(shrinks(new byte[3 * Batch.TARGET_BYTES])).isTrue();
  }

  private void addNoise(int batches) throws IOException {
    for (int batch = 0; batch < batches; batch++) {
      assertThat(shrinks(NOISE)).isFalse();
    }
  }

  private boolean shrinks(byte[] body) throws IOException {
    builder.add(body, 0, body.length);
    Batch batch = builder.build();
    Events events = new Events().open(batch);
    int start = events.offset(0);
    assertThat(Arrays.copyOfRange(events.bytes(), start, start + events.length(0))).isEqualTo(body);
    return batch.encoded().remaining() < body.length;
  }
}
