package io.tailrace.agent.managed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BackoffTest {
  private final Backoff backoff = new Backoff(new Random(1));

  @Test
  void pausesStaySpreadAtTheLongestLimit() {
    long limit = Backoff.LAST_LIMIT.toMillis();

    LongSummaryStatistics pauses =
        Stream.generate(backoff::next)
            .skip(20)
            .limit(500)
            .mapToLong(Duration::toMillis)
            .summaryStatistics();

    assertThat(pauses.getMin()).isLessThan(limit / 10);
    assertThat(pauses.getMax()).isBetween(limit * 9 / 10, limit);
  }

  @Test
  void aSuccessMakesTheNextPauseShort() {
    for (int round = 0; round < 50; round++) {
      IntStream.range(0, 10).forEach(failure -> backoff.next());
      backoff.reset();

      assertThat(backoff.next()).isLessThan(Backoff.FIRST_LIMIT);
    }
  }
}
