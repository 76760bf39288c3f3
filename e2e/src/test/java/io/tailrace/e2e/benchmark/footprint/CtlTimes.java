package io.tailrace.e2e.benchmark.footprint;

import io.tailrace.e2e.benchmark.CtlTimer;
import io.tailrace.e2e.benchmark.TwoHops;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.util.List;

/** How long ctl takes, once it has its class archive. */
final class CtlTimes {
  private static final int TIMES = 9;

  /** The second of them makes the class archive, in the background. */
  private static final int FIRST_RUNS = 2;

  private CtlTimes() {}

  static List<Reading> measure(Bench bench) throws IOException {
    return List.of(
        Reading.atMost(0.6, "ctl status: s", seconds(bench.rig(), "status", TwoHops.EDGE)),
        Reading.atMost(0.3, "ctl --help: s", seconds(bench.rig(), "--help", "Usage")));
  }

  private static double seconds(Rig rig, String argument, String expected) throws IOException {
    for (int run = 0; run < FIRST_RUNS; run++) {
      rig.ctl(argument).succeeds();
    }
    ClassArchives.awaitMade();
    return new CtlTimer(rig, TIMES).medianSeconds(0, expected, argument);
  }
}
