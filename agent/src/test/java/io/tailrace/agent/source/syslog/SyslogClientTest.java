package io.tailrace.agent.source.syslog;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.source.Arrivals;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.agent.source.taildir.MemoryJournal;
import io.tailrace.agent.testing.TestingAgent;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class SyslogClientTest {
  private static final String HEAD = "<13>1 - h ";

  private final Plan plan =
      TestingAgent.plan("sources: {in: {type: syslogtcp, port: 5140}}\nsinks: {out: {type: null}}");
  private final Settings settings = Settings.of(plan.getSources(0).getSource());
  private final MemoryJournal journal = new MemoryJournal();
  private final Arrivals arrivals =
      new Arrivals(
          new SourceContext(
              settings,
              journal,
              new Health("in", Clock.SYSTEM),
              Clock.SYSTEM,
              "host",
              false,
              Optional::empty,
              () -> {}));
  private final SyslogClient client =
      new SyslogClient(new SyslogMessages(settings, Clock.SYSTEM, false), Map.of(), arrivals);

  @Test
  void aMessageOverTheLimitIsSplitBetweenCharacters() throws IOException {
    String start = "x".repeat(Source.MAX_LINE_BYTES - HEAD.length() - 1);

    client.read(ByteBuffer.wrap((HEAD + start + "€ end\n").getBytes(UTF_8)));
    arrivals.store();

    assertThat(journal.lines()).map(line -> line.replace(start, "…")).containsExactly("…", "€ end");
  }

  @Test
  void anUnfinishedMessageIsShedBetweenCharacters() throws IOException {
    byte[] message = (HEAD + "5 €\n").getBytes(UTF_8);

    client.read(ByteBuffer.wrap(message, 0, message.length - 2));
    client.shed();
    client.read(ByteBuffer.wrap(message, message.length - 2, 2));
    arrivals.store();

    assertThat(journal.lines()).containsExactly("5 ", "€");
  }
}
