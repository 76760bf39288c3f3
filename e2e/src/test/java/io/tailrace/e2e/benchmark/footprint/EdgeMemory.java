package io.tailrace.e2e.benchmark.footprint;

import com.google.common.base.Stopwatch;
import io.tailrace.e2e.benchmark.Usage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The edge's memory while it ships as fast as it can. */
final class EdgeMemory {
  private static final int COPIES = 40;

  private EdgeMemory() {}

  static List<Reading> measure(Bench bench) throws IOException {
    Path file = bench.reveal(bench.writeCopies(COPIES));
    Stopwatch watch = Stopwatch.createStarted();
    bench.hdfs().awaitBytes(Files.size(file), Duration.ofMillis(100));
    double speed = Files.size(file) / 1e3 / watch.elapsed().toMillis();
    long peak = Usage.peakResidentMegabytes(bench.hops().edge().handle());
    bench.checkStored(bench.copies(COPIES));
    return List.of(
        Reading.atMost(128, "Edge at full speed: peak resident MB", peak),
        Reading.of("Edge at full speed: MB/s", speed));
  }
}
