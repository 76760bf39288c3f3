package io.tailrace.agent.source.taildir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.awaitility.Awaitility.await;

import io.tailrace.agent.batch.Batch;
import io.tailrace.proto.taildir.SourceRecord;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TaildirSourceTest extends RigTest {
  private static final Duration PATIENCE = Duration.ofSeconds(60);

  private void logMegabytes(String name, int megabytes) throws IOException {
    String padding = " ".repeat(8 << 10);
    rig.append(
        name,
        rig.expect(
            IntStream.range(0, megabytes * 128).mapToObj(line -> name + line + padding).toList()));
  }

  @Test
  void aBusyFileStarvesNeitherQuietNorNewOnes() throws IOException {
    logMegabytes("busy.log", 30);
    for (int file = 0; file < 5; file++) {
      rig.log("quiet" + file + ".log", 1);
    }
    rig.start();
    rig.poll();
    int before = rig.written.size();
    for (int file = 0; file < 6; file++) {
      rig.log("quiet" + file + ".log", 1);
    }
    rig.pass(250);
    assertThat(rig.poll()).as("work is left").isTrue();
    assertThat(rig.stored()).containsAll(rig.written.subList(before, before + 6));
    assertThat(rig.journal.synced.size()).isGreaterThan(4 * rig.journal.syncs);
    rig.run();
    rig.assertAllOnce();
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, false",
    "2, 1, false",
    "4, 3, false",
    "0, 0, true",
    "2, 1, true",
    "4, 3, true"
  })
  void aJournalThatFailsInMidPollGetsEveryLineOnce(int calls, int survivors, boolean crash)
      throws IOException {
    logMegabytes("a.log", 5);
    rig.start();
    rig.journal.failAfter(calls, survivors);
    rig.poll();
    assertThat(rig.journal.synced).hasSize(survivors);
    if (crash) {
      rig.start();
    }
    rig.assertAllOnceInOrder();
  }

  @Test
  void aJournalThatFillsInMidPollGetsOnlyTheBatchThatWasBegun() throws IOException {
    logMegabytes("a.log", 7);
    rig.start();
    rig.journal.mostRecords = 2;
    rig.poll();
    rig.poll();
    assertThat(rig.journal.synced).hasSize(3);

    rig.journal.mostRecords = Integer.MAX_VALUE;
    rig.assertAllOnceInOrder();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void onlyBatchesThatAreBuiltAnewAreLeftUncompressed(boolean rebuilds) throws IOException {
    logMegabytes("a.log", 3);
    rig.journal.rebuilds = rebuilds;
    rig.start();

    rig.assertAllOnceInOrder();
    Batch first = rig.journal.synced.get(0).batch();
    assertThat(first.encoded().remaining() > first.bodyBytes()).isEqualTo(rebuilds);
  }

  @Test
  void tenThousandFilesShareBatchesAndFewDescriptors() throws IOException {
    for (int file = 0; file < 10_000; file++) {
      rig.log("app-" + file + ".log", 1);
    }
    rig.run();
    assertThat(rig.journal.synced).hasSizeLessThan(10);
    assertThat(rig.disk.openFiles()).isLessThanOrEqualTo(OpenLogs.MOST_OPEN);
    rig.journal.synced.clear();
    rig.log("app-7.log", 1);
    rig.start();
    rig.assertAllOnce();
    assertThat(rig.journal.synced).singleElement().matches(append -> append.changes().size() <= 2);
    assertThat(rig.health.get(Metric.FILES_TRACKED)).isEqualTo(10_000);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 100})
  void writesAndNewFilesAreNoticedBeforeTheNextScanIsDue(int files) throws IOException {
    Set<Thread> threads = new HashSet<>(Thread.getAllStackTraces().keySet());
    rig.disk.watchable = true;
    for (int file = 0; file < files; file++) {
      rig.log(file + ".log", 1);
    }
    rig.start();
    rig.drain();
    rig.shipAfter(100);
    rig.pass(100);
    for (String name : List.of("0.log", "new.log")) {
      int wakes = rig.wakes.get();
      rig.log(name, 1);
      await().atMost(PATIENCE).until(() -> rig.wakes.get() > wakes);
      await()
          .pollInSameThread()
          .atMost(PATIENCE)
          .until(() -> !rig.poll() && rig.stored().size() == rig.written.size());
    }
    List<Thread> watchers =
        Thread.getAllStackTraces().keySet().stream()
            .filter(thread -> !threads.contains(thread) && thread.getName().contains("Watch"))
            .toList();
    assertThat(watchers).isNotEmpty();
    rig.stop();
    await().atMost(PATIENCE).until(() -> watchers.stream().noneMatch(Thread::isAlive));
  }

  @Test
  void idleFilesAndAFullJournalCauseNoAppends() throws IOException {
    rig.log("a.log", 1000);
    rig.run();
    rig.journal.synced.clear();
    rig.settle();
    rig.journal.full = true;
    rig.log("a.log", 1000);
    rig.settle();
    assertThat(rig.journal.synced).isEmpty();
  }

  @Test
  void progressFromANewerAgentIsLeftUntouched() {
    var newer = Map.of("source", SourceRecord.newBuilder().setVersion(2).build().toByteString());
    rig.journal.progress.putAll(newer);
    assertThatIOException().isThrownBy(rig::start).withMessageContaining("format 2");
    assertThat(rig.journal.progress).isEqualTo(newer);
  }
}
