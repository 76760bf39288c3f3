package io.tailrace.e2e.benchmark.race;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import io.tailrace.e2e.benchmark.AccessLog;
import io.tailrace.e2e.benchmark.Fingerprint;
import io.tailrace.e2e.benchmark.Usage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One entrant's figures for one run. The peaks are of each process, in MB. */
record Lap(double megabytesPerSecond, double cpuSecondsPerGigabyte, List<Long> peaks) {
  private static final Duration POLL = Duration.ofMillis(50);

  /** The first file goes untimed. Fails unless each line is stored once. */
  static Lap run(Shipper shipper, Path logs, List<AccessLog> input) throws IOException {
    deliver(shipper, logs, input.subList(0, 1));
    List<ProcessHandle> processes = shipper.processes();

    Duration cpuBefore = Usage.cpu(processes);
    Stopwatch watch = Stopwatch.createStarted();
    long bytes = deliver(shipper, logs, input.subList(1, input.size()));
    double seconds = watch.elapsed().toMillis() / 1e3;
    double cpuSeconds = Usage.cpu(processes).minus(cpuBefore).toMillis() / 1e3;

    List<Long> peaks = new ArrayList<>();
    for (ProcessHandle process : processes) {
      if (!process.equals(ProcessHandle.current())) {
        peaks.add(Usage.peakResidentMegabytes(process));
      }
    }
    shipper.stop();
    assertThat(shipper.output().readAndDelete())
        .as("the stored lines")
        .isEqualTo(
            input.stream()
                .map(AccessLog::fingerprint)
                .reduce(Fingerprint.EMPTY, Fingerprint::plus));
    return new Lap(bytes / 1e6 / seconds, cpuSeconds / (bytes / 1e9), peaks);
  }

  private static long deliver(Shipper shipper, Path logs, List<AccessLog> files)
      throws IOException {
    long bytes = files.stream().mapToLong(AccessLog::bytes).sum();
    long total = shipper.output().bytes() + bytes;
    for (AccessLog log : files) {
      shipper.ship(log.file(), logs);
    }
    shipper.output().awaitBytes(total, POLL);
    return bytes;
  }
}
