package io.tailrace.agent.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.health.GapLog;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.topology.model.Metric;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class SinkHealthsTest {
  private final SinkHealths sinks = new SinkHealths(Clock.SYSTEM, GapLog.NONE);
  private final Health channel = new Health("out", Clock.SYSTEM);
  private final Health sink = sinks.of("out");

  @Test
  void closingAFileIsProgressAndSoIsFinishingIt() {
    List<List<Long>> steps = new ArrayList<>();
    sink.set(Metric.FILES_OPEN, 1);
    steps.add(sinks.progress(channel));
    sink.set(Metric.FILES_OPEN, 0);
    steps.add(sinks.progress(channel));
    sink.add(Metric.FILES_FINISHED, 1);
    steps.add(sinks.progress(channel));

    assertThat(steps).doesNotHaveDuplicates();
  }

  @Test
  void aGrowingBacklogIsNoProgress() {
    List<Long> before = sinks.progress(channel);

    channel.set(Metric.BACKLOG_EVENTS, 100);

    assertThat(sinks.progress(channel)).isEqualTo(before);
  }
}
