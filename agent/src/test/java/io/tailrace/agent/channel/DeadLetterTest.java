package io.tailrace.agent.channel;

import static io.tailrace.agent.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.runtime.DeadLetterIndex;
import io.tailrace.agent.testing.Destination;
import io.tailrace.agent.testing.FaultyDisk;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Lines;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.DeadLetter;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DeadLetterTest {
  private static final String POISON = "line 500";

  @AutoClose private final Fleet fleet = new Fleet();
  private final int port = Loopback.freePort();
  private final List<String> lines = Lines.numbered("line", 1_000);
  private final List<String> others = lines.stream().filter(line -> !line.equals(POISON)).toList();
  private final TestingAgent agent = fleet.agent();
  private final Destination out = agent.sink("out");

  @BeforeEach
  void start() throws Exception {
    agent.apply("sources: {in: {type: netcat, port: %d}}\nsinks: {out: {type: logger}}", port);
  }

  @Test
  void anEventThatTheSinkCanNeverTakeIsKeptAsideAndReported() throws Exception {
    DeadLetter letter = poison();

    assertThat(letter.getSink()).isEqualTo("node.out");
    assertThat(letter.getTopology()).isEqualTo(TestingAgent.TOPOLOGY);
    assertThat(letter.getEvents()).isEqualTo(1);
    assertThat(letter.getSample().toStringUtf8()).isEqualTo(POISON);
    assertThat(agent.metric("out", Metric.EVENTS_SET_ASIDE)).isEqualTo(1);
    assertThat(agent.metric("out", Metric.EVENTS_OUT)).isEqualTo(999);
    agent.hurryUntil(
        () -> assertThat(agent.notices("out")).contains("refuses it", "dead letters wait"));
  }

  @Test
  void aPassingOutageSetsNothingAside() throws Exception {
    out.setDown(true);
    Lines.send(port, lines);
    agent.awaitProblem("out", "the destination is down");
    long failedAt = agent.clock().tickMillis();
    agent.hurryUntil(() -> assertThat(agent.clock().tickMillis() - failedAt).isGreaterThan(60_000));
    out.setDown(false);

    agent.hurryUntil(() -> assertThat(out.lines()).isNotEmpty());
    out.awaitOnce(lines);
    assertThat(agent.awaitHealthy().runtime().deadLetters()).isEmpty();
  }

  @Test
  void aRetriedLetterIsStoredOnce() throws Exception {
    DeadLetter letter = poison();
    out.refuse("");

    assertThat(agent.runtime().retryDeadLetter(letter.getId())).isTrue();
    assertThat(agent.runtime().retryDeadLetter(letter.getId())).isFalse();

    out.awaitOnce(lines);
    assertThat(agent.runtime().deadLetters()).isEmpty();
  }

  @Test
  void aLetterThatIsRefusedAgainIsKeptAgain() throws Exception {
    DeadLetter first = poison();

    agent.runtime().retryDeadLetter(first.getId());

    agent.awaitMetric("out", Metric.EVENTS_SET_ASIDE, 2);
    assertThat(agent.runtime().deadLetters())
        .extracting(DeadLetter::getSample)
        .containsExactly(first.getSample());
  }

  @Test
  void aRetryAskedOfAStoppedAgentSurvivesKills() throws Exception {
    DeadLetter letter = poison();
    agent.kill();
    DeadLetterIndex index = new DeadLetterIndex(agent.stateDir());
    assertThat(index.list()).containsExactly(letter);
    assertThat(index.retry(letter.getId())).isTrue();
    out.refuse("");
    out.setDown(true);

    agent.start().awaitProblem("out", "the destination is down");
    agent.kill();
    out.setDown(false);
    agent.start();
    out.awaitOnce(lines);
    agent.kill();
    agent.start();

    out.awaitOnce(Lines.all(lines, Lines.send(port, List.of("more"))));
    assertThat(index.list()).isEmpty();
  }

  /** Or retrying all of them would take the square of their number. */
  @Test
  void aRetryListsNoOtherLetters() throws Exception {
    DeadLetter letter = poison();
    agent.stop();
    FaultyDisk disk = new FaultyDisk();

    assertThat(new DeadLetterIndex(disk, agent.stateDir()).retry(letter.getId())).isTrue();

    assertThat(disk.foldersListed()).isNotEmpty().noneMatch(path -> path.endsWith("dead-letters"));
  }

  @Test
  void anIdThatIsAPathNamesNoLetter() throws Exception {
    DeadLetter letter = poison();

    assertThat(agent.runtime().retryDeadLetter("../dead-letters/" + letter.getId())).isFalse();
    assertThat(agent.runtime().deadLetters()).containsExactly(letter);
  }

  @Test
  void aRemovedSinkStaysUntilItsLettersAreDealtWith() throws Exception {
    DeadLetter letter = poison();

    agent.runtime().remove(TestingAgent.TOPOLOGY);
    eventually(() -> assertThat(agent.findReport("in")).isEmpty());
    assertThat(agent.report("out").getState()).isEqualTo(ComponentReport.State.DRAINING);
    out.refuse("");
    assertThat(agent.runtime().retryDeadLetter(letter.getId())).isTrue();

    out.awaitOnce(lines);
    eventually(() -> assertThat(agent.runtime().report()).isEmpty());
  }

  private DeadLetter poison() throws IOException {
    out.refuse(POISON);
    Lines.send(port, lines);
    out.awaitOnce(others);
    List<DeadLetter> letters = agent.runtime().deadLetters();
    assertThat(letters).hasSize(1);
    return letters.get(0);
  }
}
