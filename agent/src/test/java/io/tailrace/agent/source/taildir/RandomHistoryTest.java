package io.tailrace.agent.source.taildir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Writes, rotations, stops, crashes and journal faults in any order, also in mid-scan. */
class RandomHistoryTest {
  private static final int STEPS = 250;

  private final List<String> trace = new ArrayList<>();
  private Random random;
  private Rig rig;

  static IntStream seeds() {
    int first = Integer.getInteger("taildir.firstSeed", 0);
    return IntStream.range(first, first + Integer.getInteger("taildir.seeds", 100));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyLineIsStoredOnce(int seed, @TempDir Path folder) throws IOException {
    random = new Random(new Random(seed).nextLong() * 31 + seed);
    rig = new Rig(folder);
    String pattern = List.of("*.log", "*.log*", "**/*.log*").get(random.nextInt(3));
    rig.paths(pattern);
    int bannerLines = List.of(0, 1, 300).get(random.nextInt(3));
    List<String> banner =
        IntStream.range(0, bannerLines).mapToObj(n -> "#banner line " + n).toList();
    trace.add("seed " + seed + ", " + pattern + ", banner of " + bannerLines);
    try (RandomProgram one = new RandomProgram(rig, random, trace, "a.log", banner);
        RandomProgram two = new RandomProgram(rig, random, trace, "b.log", banner)) {
      rig.run();
      live(List.of(one, two));
      rig.journal.full = false;
      rig.journal.failAfter(-1, 0);
      if (!rig.isRunning()) {
        rig.start();
      }
      rig.settle();
      rig.run();
      rig.settle();
    } finally {
      rig.close();
    }
    assertThat(surplus()).as("lines stored too often or too seldom in %s", trace).isEmpty();
    assertThat(rig.gaps()).as("gaps in %s", trace).isEmpty();
    assertThat(rig.disk.openFiles()).isZero();
  }

  private void live(List<RandomProgram> programs) throws IOException {
    int callsPerStep = List.of(10, 100, Integer.MAX_VALUE).get(random.nextInt(3));
    int agentPercent = 5 + random.nextInt(50);
    int[] stepsInScans = {STEPS};
    rig.disk.beforeEachCall =
        () -> {
          if (random.nextInt(callsPerStep) == 0 && stepsInScans[0]-- > 0) {
            step(programs.get(random.nextInt(programs.size())));
          }
        };
    for (int step = 0; step < STEPS; step++) {
      if (random.nextInt(100) < agentPercent) {
        act(programs);
      } else {
        step(programs.get(random.nextInt(programs.size())));
      }
    }
    rig.disk.beforeEachCall = () -> {};
    for (RandomProgram program : programs) {
      while (program.isBusy()) {
        program.step();
      }
    }
  }

  private void act(List<RandomProgram> programs) throws IOException {
    int choice = random.nextInt(20);
    if (!rig.isRunning()) {
      if (choice < 6) {
        trace.add("START");
        rig.start();
      } else if (choice == 6) {
        remount();
      } else if (choice < 12 && programs.stream().noneMatch(RandomProgram::isBusy)) {
        remount();
        trace.add("RESTORE");
        for (RandomProgram program : programs) {
          program.restore();
        }
      }
    } else if (choice == 0) {
      trace.add("STOP");
      rig.stop();
    } else if (choice == 1) {
      rig.journal.full = !rig.journal.full;
      trace.add("FULL " + rig.journal.full);
    } else if (choice == 2) {
      trace.add("JOURNAL WILL FAIL");
      rig.journal.failAfter(random.nextInt(3), random.nextInt(2));
    } else if (choice < 8) {
      rig.pass(250);
      trace.add("POLL OR CRASH");
      rig.pollOrCrash();
      trace.add("POLLED");
    } else {
      rig.pass(choice < 12 ? 1 : 250);
      trace.add(choice < 12 ? "POLL" : "SCAN");
      rig.poll();
      trace.add("POLLED");
    }
  }

  private static void step(RandomProgram program) {
    try {
      program.step();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void remount() {
    trace.add("REMOUNT");
    String device = "device " + trace.size();
    rig.disk.renumber = id -> device + id;
  }

  private Map<String, Integer> surplus() {
    Map<String, Integer> counts = new TreeMap<>();
    rig.stored().forEach(line -> counts.merge(line, 1, Integer::sum));
    rig.written.forEach(line -> counts.merge(line, -1, Integer::sum));
    counts.values().removeIf(count -> count == 0);
    return counts;
  }
}
