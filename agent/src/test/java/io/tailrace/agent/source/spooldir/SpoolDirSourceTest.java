package io.tailrace.agent.source.spooldir;

import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.agent.audit.Timeline;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.policy.Permissions;
import io.tailrace.agent.policy.TestingPolicy;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.agent.source.taildir.MemoryJournal;
import io.tailrace.agent.testing.Lines;
import io.tailrace.agent.testing.TestingAgent;
import io.tailrace.agent.testing.TestingClock;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.setting.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpoolDirSourceTest {
  private static final List<String> LARGE = Lines.numbered("x".repeat(1_000), 2_500);

  /** Two records with events and one that forgets the files, each appended and synced. */
  private static final int CALLS = 6;

  @TempDir Path spool;
  private final TestingClock clock = new TestingClock();
  private MemoryJournal journal = new MemoryJournal();
  private HostPolicy policy = HostPolicy.TRUSTING;
  private Health health;
  private SpoolDirSource source;

  /** Only the tests say when a scan is due. */
  @BeforeEach
  void pauseClock() {
    clock.pause();
  }

  @AfterEach
  void stop() {
    source.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"rename", "delete", "track"})
  void everyLineOnceWhereverTheJournalFailsOrTheAgentDies(String whenDone) throws Exception {
    Path root = spool;
    for (int variant = 0; variant < 4 * CALLS; variant++) {
      spool = Files.createDirectory(root.resolve("run" + variant));
      journal = new MemoryJournal();
      put("a", Lines.text(LARGE));
      put("b", "last".getBytes(UTF_8));
      start("whenDone: " + whenDone);
      journal.failAfter(variant / 4, variant % 2);

      assertThatThrownBy(this::drain).isInstanceOf(JournalException.class);
      if (variant % 4 < 2) {
        source.rewind();
      } else {
        start("whenDone: " + whenDone);
      }
      drain();

      assertThat(lines().equals(Lines.all(LARGE, List.of("last"))))
          .as("variant %d", variant)
          .isTrue();
      assertThat(journal.progress().keySet()).noneMatch(key -> key.startsWith("/"));
      assertThat(spool.resolve("a").toFile().exists()).isEqualTo(whenDone.equals("track"));
      assertThat(health.get(Metric.GAPS)).isZero();
    }
  }

  @Test
  void countsTheFilesThatWaitSoThatADrainCanWaitForThem() throws Exception {
    put("a", Lines.text(LARGE));
    put("b", Lines.text(LARGE));
    start("whenDone: delete");

    source.poll();
    assertThat(lines()).isNotEmpty();
    assertThat(health.get(Metric.UNREAD_BYTES))
        .isEqualTo(2L * Lines.text(LARGE).length - Lines.text(lines()).length);
    drain();
    assertThat(health.get(Metric.UNREAD_BYTES)).isZero();
  }

  @Test
  void countsTheFilesThatPileUpWhileTheJournalIsFull() throws Exception {
    long size = Files.size(put("a", Lines.text(LARGE)));
    put("b", Lines.text(LARGE));
    start("whenDone: delete");
    source.poll();
    journal.setFull(true);

    put("c", Lines.text(LARGE));
    drain();
    assertThat(health.get(Metric.UNREAD_BYTES)).isEqualTo(3 * size - Lines.text(lines()).length);

    journal.setFull(false);
    source.poll();
    assertThat(health.get(Metric.UNREAD_BYTES)).isEqualTo(3 * size - Lines.text(lines()).length);
    drain();
    assertThat(lines().size()).isEqualTo(3 * LARGE.size());
    assertThat(health.get(Metric.UNREAD_BYTES)).isZero();
  }

  @Test
  void aNameThatIsUsedAgainJustAfterAKillIsANewFile() throws Exception {
    put("a", "same\n".getBytes(UTF_8));
    start("whenDone: delete");
    journal.failAfter(2, 0);
    assertThatThrownBy(this::drain).isInstanceOf(JournalException.class);
    assertThat(spool).isEmptyDirectory();

    Files.writeString(spool.resolve("a"), "same\n");
    start("whenDone: delete");
    drain();

    assertThat(lines()).containsExactly("same", "same");
  }

  @Test
  void aReusedNameIsReadAndReportedAndOverwritesNothing() throws Exception {
    put("a.COMPLETED", "old\n".getBytes(UTF_8));
    put("a", "new\n".getBytes(UTF_8));
    start("");
    drain();

    assertThat(lines()).containsExactly("new");
    assertThat(spool.resolve("a.COMPLETED")).hasContent("old");
    assertThat(spool.resolve("a.1.COMPLETED")).hasContent("new");
    assertThat(problems()).contains("has the name of an earlier file");
  }

  @ParameterizedTest
  @ValueSource(strings = {"rename", "delete"})
  void whatASlowWriterAddsToARetiredFileIsRead(String whenDone) throws Exception {
    start("whenDone: " + whenDone);
    try (OutputStream writer = Files.newOutputStream(spool.resolve("a"))) {
      writer.write("one\n".getBytes(UTF_8));
      drain();
      assertThat(spool.resolve("a")).doesNotExist();
      writer.write("two\n".getBytes(UTF_8));
    }
    drain();

    assertThat(lines()).containsExactly("one", "two");
    assertThat(problems()).contains("changed after its reading began");
  }

  @Test
  void aFileThatGrowsAndIsRenamedInMidReadIsReadOnce() throws Exception {
    Path file = put("a", Lines.text(LARGE));
    start("");
    source.poll();
    Lines.append(Files.move(file, spool.resolve("b")), List.of("more"));
    drain();

    assertThat(lines().equals(Lines.all(LARGE, List.of("more")))).isTrue();
    assertThat(spool.resolve("b.COMPLETED")).exists();
  }

  @Test
  void aFileThatIsOverwrittenOrRemovedInMidReadIsAGap() throws Exception {
    Path file = put("a", Lines.text(LARGE));
    start("");
    source.poll();
    Files.writeString(file, "other\n");
    drain();
    assertThat(lines()).endsWith("other");
    assertThat(health.report().getGaps(0).getMessage()).contains("was overwritten");

    put("b", Lines.text(LARGE));
    source.poll();
    Files.delete(spool.resolve("b"));
    start("");
    drain();
    assertThat(health.report().getGaps(0).getMessage()).contains("b was removed with");
  }

  @Test
  void aFileThatGoesWhileItWaitsIsAGap() throws Exception {
    for (String name : List.of("removed", "replaced", "renamed")) {
      Files.writeString(spool.resolve(name), name + "\n");
    }
    start("settleTime: 1h");
    source.poll();
    Files.move(
        Files.writeString(spool.resolve(".new"), "new\n"),
        spool.resolve("replaced"),
        StandardCopyOption.ATOMIC_MOVE);
    Files.delete(spool.resolve("removed"));
    Files.move(spool.resolve("renamed"), spool.resolve("other"));
    clock.skip(Duration.ofHours(2));
    source.poll();
    assertThat(source.caughtUpTo(clock.tickMillis())).isEqualTo(Timeline.NEVER);

    clock.skip(Duration.ofHours(2));
    drain();
    assertThat(lines()).containsExactlyInAnyOrder("new", "renamed");
    assertThat(source.caughtUpTo(clock.tickMillis())).isGreaterThan(Timeline.NEVER);
    assertThat(health.report().getGapsList())
        .extracting(gap -> gap.getMessage().replace(spool + "/", ""))
        .containsExactlyInAnyOrder(
            "removed (8 bytes) was removed or replaced before it was read",
            "replaced (9 bytes) was removed or replaced before it was read");
  }

  @Test
  void aTrackedFileThatChangesLaterIsAProblem() throws Exception {
    Path file = put("a", "one\n".getBytes(UTF_8));
    start("whenDone: track");
    drain();
    Files.writeString(file, "two\n");
    start("whenDone: track");
    drain();
    assertThat(problems()).contains("a.COMPLETED to have all of it read");

    Files.delete(spool.resolve(".flumespool/a.COMPLETED"));
    drain();
    assertThat(lines()).containsExactly("one", "two");
  }

  @Test
  void aStopLeavesFlumeItsPlaceAndAStartTakesItOnce() throws Exception {
    put("a", Lines.text(LARGE));
    start("");
    source.poll();
    source.close();
    List<String> first = lines();
    assertThat(first.size()).isBetween(1, LARGE.size() - 1);

    journal = new MemoryJournal();
    source = null;
    start("");
    drain();

    assertThat(Lines.all(first, lines()).equals(LARGE)).isTrue();
    assertThat(spool.resolve(".flumespool")).isEmptyDirectory();
  }

  @Test
  void aFileThatReplacedTheHalfReadOneDuringAStopIsReadFromItsStart() throws Exception {
    put("a", Lines.text(LARGE));
    start("");
    source.poll();
    source.close();
    source = null;
    List<String> first = lines();
    List<String> other = Lines.numbered("y".repeat(1_000), 3_000);
    put("a", Lines.text(other));

    start("");
    drain();

    assertThat(lines().equals(Lines.all(first, other))).isTrue();
  }

  @Test
  void aTrackedFileThatAScanSeesHalfReadIsReadOnce() throws Exception {
    // Each line fills a batch, so the file ends while the scan's result still waits.
    List<String> full = List.of("x".repeat((1 << 20) - 1), "y".repeat((1 << 20) - 1));
    put("a", String.join("\n", full).getBytes(UTF_8));
    start("whenDone: track");

    source.poll();
    clock.skip(Duration.ofSeconds(2));
    drain();

    assertThat(lines().size()).isEqualTo(full.size());
  }

  @Test
  void filesAsPeopleSaveThemGiveTheSameLines() throws Exception {
    put("a", "\uFEFFgrüß\r\nend".getBytes(UTF_8));
    put("b", "\uFEFFgrüß\r\nend".getBytes(UTF_16LE));
    put("c", ("y".repeat(1 << 20) + "y".repeat(100) + "\n").getBytes(UTF_8));
    start("");
    drain();

    assertThat(lines().subList(0, 4)).containsExactly("grüß", "end", "grüß", "end");
    assertThat(lines().subList(4, 6)).map(String::length).containsExactly(1 << 20, 100);
  }

  @Test
  void avroRecordsAreResumedInsideABlockAndATornFileStopsNoOther() throws Exception {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileWriter<String> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      writer.setSyncInterval(1_500_000).create(Schema.create(Schema.Type.STRING), bytes);
      for (String line : LARGE) {
        writer.append(line);
      }
    }
    put("a", Arrays.copyOf(bytes.toByteArray(), 500));
    put("b", bytes.toByteArray());
    start("format: avro");
    source.poll();
    start("format: avro");
    drain();

    assertThat(
            lines().stream()
                .map(record -> record.substring(record.indexOf('x')))
                .toList()
                .equals(LARGE))
        .isTrue();
    assertThat(problems()).contains("/a is not read to its end", "cut short");
    assertThat(spool.resolve("a")).exists();
  }

  @Test
  void aLinkToAFileOutsideThePolicyIsAProblemAndTheRestFlows(@TempDir Path outside)
      throws Exception {
    TestingPolicy rules = new TestingPolicy(Files.createDirectory(outside.resolve("conf")));
    Permissions permissions = rules.write("read: ['%s']\nwrite: ['%1$s']", spool.toRealPath());
    policy = () -> permissions;
    Files.createSymbolicLink(
        spool.resolve("a"), Files.writeString(outside.resolve("private"), "private\n"));
    put("b", "public\n".getBytes(UTF_8));
    start("");
    drain();

    assertThat(lines()).containsExactly("public");
    assertThat(problems()).contains("the host policy does not allow reading");
  }

  /** A file that has long been left alone. */
  private Path put(String name, byte[] content) throws IOException {
    return Files.setLastModifiedTime(
        Files.write(spool.resolve(name), content), FileTime.fromMillis(1_000_000));
  }

  /** Any running source dies, with no word for Flume. */
  private void start(String settings) throws IOException {
    if (source != null) {
      source.close();
      Files.deleteIfExists(spool.resolve(".flumespool").resolve(FlumeTracker.NAME));
    }
    Plan plan =
        TestingAgent.plan(
            "sources: {in: {type: spooldir, directory: '%s', %s}}\nsinks: {out: {type: null}}",
            spool, settings);
    health = new Health("in", clock);
    source =
        new SpoolDirSource(
            new SourceContext(
                Settings.of(plan.getSources(0).getSource()),
                journal,
                health,
                clock,
                "host",
                false,
                Optional::empty,
                () -> {}),
            policy);
  }

  /** Long enough for files to settle, and for a second try at those that failed. */
  private void drain() throws IOException {
    for (int idle = 0; idle < 5; ) {
      if (source.poll() > 0) {
        idle++;
        clock.skip(Duration.ofSeconds(2));
      }
    }
  }

  private List<String> lines() {
    return journal.lines();
  }

  private String problems() {
    return health.report().getProblemsList().toString();
  }
}
