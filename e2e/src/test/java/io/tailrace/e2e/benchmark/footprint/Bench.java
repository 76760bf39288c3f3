package io.tailrace.e2e.benchmark.footprint;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.e2e.benchmark.AccessLog;
import io.tailrace.e2e.benchmark.Fingerprint;
import io.tailrace.e2e.benchmark.HdfsOutput;
import io.tailrace.e2e.benchmark.TwoHops;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Collections;

/**
 * What a run is given: fresh processes that run the topology, and an empty HDFS.
 *
 * @param log input, which a run repeats as often as it needs
 */
record Bench(Rig rig, TwoHops hops, HdfsOutput hdfs, AccessLog log) {
  /** Stops the agents, and empties HDFS. */
  void checkStored(Fingerprint expected) throws IOException {
    hops.stopAgents();
    assertThat(hdfs.readAndDelete()).as("the stored lines").isEqualTo(expected);
  }

  /** Of so many copies of the input. */
  Fingerprint copies(int count) {
    return Collections.nCopies(count, log.fingerprint()).stream()
        .reduce(Fingerprint.EMPTY, Fingerprint::plus);
  }

  /** Makes one file of that many copies of the input, which the edge does not see yet. */
  Path writeCopies(int count) throws IOException {
    Path file = rig.path("backlog.log");
    try (FileChannel out =
        FileChannel.open(file, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      for (int copy = 0; copy < count; copy++) {
        Files.copy(log.file(), Channels.newOutputStream(out));
      }
      // Or the agents' own syncs would wait for it.
      out.force(false);
    }
    return file;
  }

  /** Moves a file into the edge's folder. */
  Path reveal(Path file) throws IOException {
    return Files.move(file, hops.logs().resolve(file.getFileName()));
  }
}
