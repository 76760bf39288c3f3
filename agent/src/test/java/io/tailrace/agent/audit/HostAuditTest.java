package io.tailrace.agent.audit;

import static io.tailrace.agent.testing.Waiting.eventually;
import static io.tailrace.proto.audit.Wait.Kind.QUEUED;
import static io.tailrace.proto.audit.Wait.Kind.UNREAD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tailrace.agent.policy.TestingPolicy;
import io.tailrace.agent.testing.Auditing;
import io.tailrace.agent.testing.AvroPeer;
import io.tailrace.agent.testing.Destination;
import io.tailrace.agent.testing.FaultyDisk;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Lines;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import io.tailrace.proto.audit.ChannelCounts;
import io.tailrace.proto.audit.SourceCounts;
import io.tailrace.proto.plan.Plan;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What one real agent says in an audit, for each kind of source and each kind of hold-up. */
class HostAuditTest {
  private static final String TAIL =
      """
    journal: {limit: 1MiB}
    sources: {in: {type: taildir, paths: ['%s'], %s}}
    sinks: {out: {type: logger}}
    """;

  @AutoClose private final Fleet fleet = new Fleet();
  private final TestingAgent agent = fleet.agent();
  private final Destination out = agent.sink("out");
  private final Path log = fleet.file("app.log");

  @Test
  void aPastTimeStaysCompleteWhileNewerLinesAreStuck() throws Exception {
    tail("");
    List<String> early = Lines.append(log, List.of("early"));
    Auditing past = new Auditing(agent);
    past.awaitNoWait();
    assertThat(out.lines()).isEqualTo(early);
    new Auditing(agent).awaitNoWait();

    out.setDown(true);
    Lines.append(log, List.of("late"));
    new Auditing(agent).awaitWait(QUEUED, "events: 1", "the destination is down");
    past.awaitNoWait();
    agent.stop();
    agent.start();
    past.awaitNoWait();
  }

  @Test
  void filesThatWereRotatedOrNotYetFoundAreWaitedFor() throws Exception {
    agent.apply(TAIL, fleet.file("*.log"), "").awaitHealthy();
    List<String> lines = new ArrayList<>();
    for (int round = 0; round < 5; round++) {
      lines.addAll(Lines.append(log, Lines.numbered("rotated " + round, 500)));
      Files.move(log, fleet.file("app.log." + round));
      lines.addAll(Lines.append(fleet.file(round + ".log"), Lines.numbered("new " + round, 5)));
      new Auditing(agent).awaitNoWait();
      assertThat(out.lines()).hasSameSizeAs(lines);
    }
  }

  @Test
  void anEventThatMayGoOnIsWaitedFor() throws Exception {
    // The first scan after the audit's time sets what it waits for, and that must not include E2.
    Lines.append(log, List.of("E1", " more"));
    Auditing audit = new Auditing(agent);
    tail("multiline: {start: '^E', timeout: 1h}");
    audit.awaitWait(UNREAD, "app.log", "bytes: 9", "may not be whole");
    Lines.append(log, List.of("E2"));
    eventually(() -> assertThat(out.lines()).containsExactly("E1\n more"));
    audit.awaitNoWait();
  }

  @Test
  void aFileThatCannotBeReadIsWaitedForAndIsAGapIfItGoes() throws Exception {
    // The policy stops root too.
    Path logs = Files.createDirectory(fleet.file("logs"));
    TestingPolicy policy = new TestingPolicy(fleet.file("conf"));
    policy.write("read: ['%s/**']", logs);
    agent.setPolicy(policy.watched());
    Lines.append(log, List.of("line"));
    Files.createSymbolicLink(logs.resolve("link.log"), log);
    agent.apply(TAIL, logs.resolve("*.log"), "");
    Auditing audit = new Auditing(agent);
    audit.awaitWait(UNREAD, "app.log", "cannot be read");
    Files.delete(log);
    audit.awaitNoWait();
    assertThat(audit.openGaps())
        .singleElement()
        .asString()
        .contains("app.log (5 bytes) could not be read");
  }

  @Test
  void aSourceAtAFullJournalNamesWhatItHasNotRead() throws Exception {
    out.setDown(true);
    List<String> lines = Lines.append(log, Lines.bulky("line", 12_000));
    agent.apply(TAIL, log, "");
    Auditing audit = new Auditing(agent);
    audit.awaitWait(UNREAD, "app.log", "the journal is full");
    audit.awaitWait(QUEUED, "the destination is down");
    out.setDown(false);
    audit.awaitNoWait();
    assertThat(out.lines()).hasSameSizeAs(lines);
  }

  @Test
  void aNewPatternMakesAPastTimeIncompleteAgain() throws Exception {
    Path other = fleet.file("other.log");
    Files.writeString(other, "old, and with no line feed");
    tail("");
    Auditing audit = new Auditing(agent);
    audit.awaitNoWait();
    agent.apply(TAIL, fleet.file("*.log"), "");
    assertThat(audit.waits()).isNotEmpty();
    audit.awaitWait(UNREAD, "other.log");
  }

  @Test
  void aSpooledFileIsWaitedForWhileItSettles() throws Exception {
    Path spool = Files.createDirectory(fleet.file("spool"));
    agent.apply(
        "sources: {in: {type: spooldir, directory: '%s', settleTime: 10m}}\nsinks: {out: {type: logger}}",
        spool);
    new Auditing(agent).awaitNoWait();
    Lines.append(spool.resolve("first"), List.of("line"));
    Auditing audit = new Auditing(agent);
    audit.awaitWait(UNREAD, "first", "bytes: 5");
    agent.clock().skip(Duration.ofHours(1));
    audit.awaitNoWait();
    assertThat(out.lines()).containsExactly("line");
  }

  @Test
  void whatPlainSendersHaveSentCountsAndTheyAreNamed() throws Exception {
    int port = Loopback.freePort();
    out.setDown(true);
    agent.apply("sources: {in: {type: avro, port: %d}}\nsinks: {out: {type: logger}}", port);
    try (AvroPeer flume = new AvroPeer(Loopback.connect(port))) {
      flume.call(AvroPeer.HANDSHAKE, AvroPeer.appendBatch(List.of("a", "b")));
    }
    Auditing audit = new Auditing(agent);
    audit.awaitWait(QUEUED, "events: 2");
    eventually(
        () ->
            assertThat(audit.ask().getNotAuditedList().toString())
                .contains("plain Flume senders", "127.0.0.1", "a logger sink has no files"));
  }

  @Test
  void aPlainSenderIsNamedByItsWholeIpv6Address() throws Exception {
    assumeTrue(Loopback.hasIpv6());
    int port = Loopback.freePort();
    agent
        .apply(
            "sources: {in: {type: avro, bind: '%s', port: %d}}\nsinks: {out: {type: logger}}",
            Loopback.IPV6_HOST, port)
        .awaitHealthy();
    try (AvroPeer flume = new AvroPeer(new Socket(Loopback.IPV6_HOST, port))) {
      flume.call(AvroPeer.HANDSHAKE, AvroPeer.appendBatch(List.of("a")));
    }

    Auditing audit = new Auditing(agent);
    eventually(
        () ->
            assertThat(audit.ask().getNotAuditedList())
                .flatMap(blind -> blind.getSendersList())
                .containsExactly(Loopback.IPV6_HOST));
  }

  @Test
  void pausedAndRemovedSinksAreWaitedForAndADiscardIsAGapThatOutlastsThem() throws Exception {
    Plan.Builder paused = TestingAgent.plan(TAIL, log, "").toBuilder();
    paused.getChannelsBuilder(0).setPaused(true);
    Lines.append(log, List.of("line"));
    agent.apply(paused);
    Auditing audit = new Auditing(agent);
    audit.awaitWait(QUEUED, "is paused");
    out.setDown(true);
    tail("");
    Plan.Builder replaced =
        TestingAgent.plan(TAIL.replace("out: {type: logger", "other: {type: 'null'"), log, "")
            .toBuilder();
    agent.apply(replaced);
    audit.awaitWait(QUEUED, "node.out", "was removed, and drains");

    replaced.addRedirectsBuilder().setName("node.out").setDiscard(true);
    agent.apply(replaced);
    audit.awaitNoWait();
    agent.kill();
    agent.start();
    assertThat(audit.openGaps()).containsExactly("1 events were discarded on request");
  }

  @Test
  void aDeadLetterIsAGapUntilItIsRetriedAndStored() throws Exception {
    out.refuse("poison");
    tail("");
    Lines.append(log, List.of("poison", "fine"));
    Auditing audit = new Auditing(agent);
    audit.awaitNoWait();
    agent.kill();
    agent.start();
    audit.awaitNoWait();
    assertThat(audit.openGaps()).singleElement().asString().contains("set 1 event aside");
    assertThat(counts(audit)).isEqualTo(counts(2).setStored(1).setSetAside(1).build());

    out.refuse("");
    out.setDown(true);
    agent.runtime().retryDeadLetter(agent.runtime().deadLetters().get(0).getId());
    audit.awaitWait(QUEUED, "events: 1");
    assertThat(counts(audit)).isEqualTo(counts(2).setStored(1).setWaiting(1).build());
    out.setDown(false);
    audit.awaitNoWait();
    assertThat(audit.openGaps()).isEmpty();
    assertThat(counts(audit)).isEqualTo(counts(2).setStored(2).build());
  }

  @Test
  void filteredAndSetAsideEventsAreCountedThroughAKillAndMoreOfThemAreANewGap() throws Exception {
    String runaway = "a".repeat(60);
    tail("interceptors: [{type: drop, regex: '^(.*a){12}b|skip'}]");
    Lines.append(log, List.of("kept", "skip", runaway));
    Auditing audit = new Auditing(agent);
    audit.awaitNoWait();
    agent.kill();
    agent.start();
    audit.awaitNoWait();
    assertThat(audit.ask().getSourcesList())
        .containsExactly(
            SourceCounts.newBuilder()
                .setName("node.in")
                .setRead(3)
                .setFiltered(1)
                .setSetAside(1)
                .build());
    assertThat(audit.openGaps())
        .singleElement()
        .asString()
        .startsWith("1 event could not be intercepted");

    audit.acknowledgeAll();
    assertThat(audit.openGaps()).isEmpty();
    Lines.append(log, List.of(runaway, runaway));
    new Auditing(agent).awaitNoWait();
    assertThat(audit.openGaps()).singleElement().asString().startsWith("2 events");
    assertThat(audit.ask().getGapsList()).hasSize(2);
  }

  @Test
  void noProgressIsStoredPastAGapThatCannotBe() throws Exception {
    tail("");
    Lines.append(log, List.of("read"));
    new Auditing(agent).awaitNoWait();
    agent.stop();
    Files.delete(log);
    agent.disk().fail(FaultyDisk.Fault.NO_SPACE, "gaps");
    agent.start();
    agent.awaitProblem("in", "cannot write");
    agent.kill();
    agent.start();
    Auditing audit = new Auditing(agent);
    audit.awaitNoWait();
    assertThat(audit.openGaps()).singleElement().asString().contains("app.log is lost");
  }

  private void tail(String source) throws Exception {
    agent.apply(TAIL, log, source);
  }

  private static ChannelCounts counts(Auditing audit) {
    return audit.ask().getChannels(0);
  }

  private static ChannelCounts.Builder counts(long takenIn) {
    return ChannelCounts.newBuilder().setName("node.out").setTakenIn(takenIn);
  }
}
