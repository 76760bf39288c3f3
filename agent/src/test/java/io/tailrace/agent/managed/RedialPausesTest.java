package io.tailrace.agent.managed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RedialPausesTest {
  private final RedialPauses pauses = new RedialPauses(new Random(1));

  @Test
  void pausesStaySpreadAtTheLongestLimit() {
    long limit = RedialPauses.LAST_LIMIT.toMillis();

    LongSummaryStatistics millis =
        Stream.generate(pauses::next)
            .skip(20)
            .limit(500)
            .mapToLong(Duration::toMillis)
            .summaryStatistics();

    assertThat(millis.getMin()).isLessThan(limit / 10);
    assertThat(millis.getMax()).isBetween(limit * 9 / 10, limit);
  }

  @Test
  void aSuccessMakesTheNextPauseShort() {
    for (int round = 0; round < 50; round++) {
      IntStream.range(0, 10).forEach(failure -> pauses.next());
      pauses.reset();

      assertThat(pauses.next()).isLessThan(RedialPauses.FIRST_LIMIT);
    }
  }
}
