package io.tailrace.e2e.benchmark.footprint;

import io.tailrace.e2e.benchmark.AccessLog;
import io.tailrace.e2e.benchmark.Fingerprint;
import io.tailrace.e2e.benchmark.Usage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;

/** The edge's CPU time while none of its files changes. */
final class IdleCpu {
  private static final int FILES = 1_000;
  private static final Duration SETTLING = Duration.ofSeconds(20);
  private static final Duration WATCHED = Duration.ofSeconds(30);

  private IdleCpu() {}

  static List<Reading> measure(Bench bench) throws IOException, InterruptedException {
    SplittableRandom random = new SplittableRandom(0);
    StringBuilder written = new StringBuilder();
    for (int file = 0; file < FILES; file++) {
      String line = AccessLog.line(file, random);
      Files.writeString(bench.hops().logs().resolve("app-" + file + ".log"), line);
      written.append(line);
    }
    bench.hdfs().awaitBytes(written.length(), Duration.ofMillis(100));
    Thread.sleep(SETTLING.toMillis());

    ProcessHandle edge = bench.hops().edge().handle();
    Duration before = Usage.cpu(edge);
    Thread.sleep(WATCHED.toMillis());
    double percent = 100.0 * Usage.cpu(edge).minus(before).toMillis() / WATCHED.toMillis();

    bench.checkStored(
        Fingerprint.of(
            new ByteArrayInputStream(written.toString().getBytes(StandardCharsets.UTF_8))));
    return List.of(Reading.atMost(0.5, "Edge idle on 1,000 files: % of a core", percent));
  }
}
