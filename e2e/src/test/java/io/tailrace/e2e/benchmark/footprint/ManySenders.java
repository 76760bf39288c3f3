package io.tailrace.e2e.benchmark.footprint;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.e2e.benchmark.AccessLog;
import io.tailrace.e2e.benchmark.Usage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** The collector's memory and speed with 200 senders, and its speed with one. */
final class ManySenders {
  private static final int MANY = 200;
  private static final int UNTIMED_COPIES = 20;
  private static final int TIMED_COPIES = 10;

  /** The two take turns, since the disk's speed drifts by more than they differ. */
  private static final int TURNS = 5;

  private ManySenders() {}

  static List<Reading> measure(Bench bench) throws IOException, InterruptedException {
    bench.hops().edge().stop();
    List<Batch> batches = batchesOf(bench.log());
    List<Double> withOne = new ArrayList<>();
    List<Double> withMany = new ArrayList<>();
    try (Senders crowd = new Senders(bench, MANY);
        Senders single = new Senders(bench, 1)) {
      speed(bench, crowd, batches, UNTIMED_COPIES);
      for (int turn = 0; turn < TURNS; turn++) {
        withOne.add(speed(bench, single, batches, TIMED_COPIES));
        withMany.add(speed(bench, crowd, batches, TIMED_COPIES));
      }
    }
    double one = Quantiles.median().compute(withOne);
    double many = Quantiles.median().compute(withMany);
    long peak = Usage.peakResidentMegabytes(bench.hops().collector().handle());
    bench.checkStored(bench.copies(UNTIMED_COPIES + 2 * TURNS * TIMED_COPIES));
    return List.of(
        Reading.atMost(384, "Collector with 200 senders: peak resident MB", peak),
        Reading.atLeast(
            75, "Collector with 200 senders: % of the speed with one", 100 * many / one),
        Reading.of("Collector with 200 senders: MB/s", many),
        Reading.of("Collector with one sender: MB/s", one));
  }

  private static double speed(Bench bench, Senders senders, List<Batch> batches, int copies)
      throws IOException, InterruptedException {
    long bytes = copies * bench.log().bytes();
    long total = bench.hdfs().bytes() + bytes;
    Stopwatch watch = Stopwatch.createStarted();
    senders.send(Collections.nCopies(copies, batches).stream().flatMap(List::stream).iterator());
    bench.hdfs().awaitBytes(total, Duration.ofMillis(50));
    return bytes / 1e3 / watch.elapsed().toMillis();
  }

  private static List<Batch> batchesOf(AccessLog log) throws IOException {
    List<Batch> batches = new ArrayList<>();
    BatchBuilder builder = new BatchBuilder();
    builder.startRun(System.currentTimeMillis(), Map.of());
    for (String line : Files.readAllLines(log.file())) {
      if (builder.isFull()) {
        batches.add(builder.build());
      }
      byte[] body = line.getBytes(StandardCharsets.UTF_8);
      builder.add(body, 0, body.length);
    }
    batches.add(builder.build());
    return batches;
  }
}
