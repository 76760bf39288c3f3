package io.tailrace.agent.source.exec;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.batch.Events;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.testing.Lines;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LineCutterTest {
  private final BatchBuilder batch = new BatchBuilder();
  private int splits;
  private final LineCutter cutter = new LineCutter(batch, () -> splits++);

  @Test
  void cutsAsTheJdksReaderDoesWhereverTheChunksEnd() throws IOException {
    Random random = new Random(1);
    for (int round = 0; round < 2000; round++) {
      String letters = round % 2 == 0 ? "ab\n\r" : "abcdef\n\n\n\n\n\n\n\n\n\r";
      StringBuilder text = new StringBuilder("x");
      random
          .ints(random.nextInt(60), 0, letters.length())
          .forEach(at -> text.append(letters.charAt(at)));

      assertThat(cut(text.toString(), 1 + random.nextInt(20)))
          .isEqualTo(text.toString().lines().toList());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {4096, 8 << 20})
  void splitsALineOverTheLimitBetweenCharacters(int chunk) throws IOException {
    String longest = "x".repeat(Source.MAX_LINE_BYTES);
    String tooLong = "€".repeat(Source.MAX_LINE_BYTES / 2);

    List<String> events = cut("a\n" + longest + "\n" + tooLong + "\nz\n", chunk);

    assertThat(events).hasSize(5).startsWith("a", longest).endsWith("z");
    assertThat(events.get(2) + events.get(3)).isEqualTo(tooLong);
    assertThat(splits).isEqualTo(1);
  }

  private List<String> cut(String text, int chunk) throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    for (int at = 0; at < bytes.length; at += chunk) {
      cutter.cut(ByteBuffer.wrap(bytes, at, Math.min(chunk, bytes.length - at)));
    }
    cutter.end();
    return Lines.bodies(new Events().open(batch.build()));
  }
}
