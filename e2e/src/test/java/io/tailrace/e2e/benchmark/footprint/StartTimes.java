package io.tailrace.e2e.benchmark.footprint;

import com.google.common.base.Stopwatch;
import com.google.common.io.ByteStreams;
import io.tailrace.e2e.benchmark.Fingerprint;
import io.tailrace.e2e.benchmark.TwoHops;
import io.tailrace.e2e.rig.Cluster;
import io.tailrace.e2e.rig.Program;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The time from the start of the edge's launcher until HDFS has a line that was waiting. */
final class StartTimes {
  private static final long BACKLOG_BYTES = 10_000_000_000L;
  private static final double TARGET_SECONDS = 1.5;

  private final Bench bench;
  private final Program edge;
  private final Cluster cluster;

  StartTimes(Bench bench) {
    this.bench = bench;
    edge = bench.hops().edge();
    cluster = bench.hops().cluster();
  }

  List<Reading> measure() throws IOException {
    Path log = bench.hops().logs().resolve("app.log");
    // The collector is to be one that has been running, with a file open.
    Files.copy(bench.log().file(), log);
    bench.hdfs().awaitBytes(Files.size(log), Duration.ofMillis(100));
    edge.stop();

    appendLine(log);
    secondsToShip();
    ClassArchives.awaitMade();
    appendLine(log);
    double plain = secondsToShip();

    Path backlog = bench.reveal(bench.writeCopies((int) (BACKLOG_BYTES / bench.log().bytes()) + 1));
    double unread = secondsToShip();
    long journalBytes = fillJournal();
    double full = secondsToShip();

    checkStored(log, backlog);
    String what = "Start to first line in HDFS";
    return List.of(
        Reading.atMost(TARGET_SECONDS, what + ": s", plain),
        Reading.atMost(TARGET_SECONDS, what + ", 10 GB unread: s", unread),
        Reading.atMost(TARGET_SECONDS, what + ", full journal: s", full),
        Reading.of("That journal: GB", journalBytes / 1e9));
  }

  private static void appendLine(Path log) throws IOException {
    Files.writeString(log, "written at " + System.nanoTime() + "\n", StandardOpenOption.APPEND);
  }

  /** Leaves the edge stopped again, and nothing on its way to HDFS. */
  private double secondsToShip() throws IOException {
    long before = bench.hdfs().bytes();
    Stopwatch watch = Stopwatch.createStarted();
    edge.start();
    bench.hdfs().awaitBytes(before + 1, Duration.ofMillis(10));
    double seconds = watch.elapsed().toMillis() / 1e3;
    edge.stop();
    awaitIdleCollector();
    return seconds;
  }

  private void awaitIdleCollector() {
    cluster.awaitStatus(
        "an idle collector",
        status ->
            metric(status, TwoHops.COLLECTOR, Metric.CONNECTIONS) == 0
                && metric(status, TwoHops.COLLECTOR, Metric.BACKLOG_EVENTS) == 0);
  }

  /** Has the edge read on while the collector's source is not there to take anything. */
  private long fillJournal() throws IOException {
    bench.hops().collector().stop();
    edge.start();
    AtomicLong size = new AtomicLong();
    cluster.awaitStatus(
        "a full journal",
        status -> {
          size.set(metric(status, TwoHops.EDGE, Metric.JOURNAL_BYTES));
          return metric(status, TwoHops.EDGE, Metric.JOURNAL_FILL_PERCENT) >= 100
              || (size.get() > BACKLOG_BYTES / 10
                  && metric(status, TwoHops.EDGE, Metric.UNREAD_BYTES) == 0);
        });
    edge.stop();
    bench.hops().collector().start();
    // Untimed, since the collector has just started too.
    secondsToShip();
    return size.get();
  }

  /** The edge had no time for all of the backlog, so HDFS must hold just a start of it. */
  private void checkStored(Path log, Path backlog) throws IOException {
    bench.hops().stopAgents();
    long shipped = bench.hdfs().bytes() - Files.size(log);
    bench.checkStored(
        Fingerprint.of(Files.newInputStream(log))
            .plus(Fingerprint.of(ByteStreams.limit(Files.newInputStream(backlog), shipped))));
  }

  private static long metric(ClusterStatus status, String agent, Metric metric) {
    return Cluster.metric(status, agent, metric.label());
  }
}
