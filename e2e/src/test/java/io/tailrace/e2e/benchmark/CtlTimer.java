package io.tailrace.e2e.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.math.Quantiles;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;

/** Times ctl, from the start of its launcher to the end of its process. */
public record CtlTimer(Rig rig, int runs) {
  /** Fails unless each run has this exit code, and says this. */
  public double medianSeconds(int exit, String says, Object... command) throws IOException {
    double[] seconds = new double[runs];
    for (int run = 0; run < runs; run++) {
      Stopwatch watch = Stopwatch.createStarted();
      Program ctl = rig.ctl(command);
      ctl.handle().onExit().join();
      seconds[run] = watch.elapsed().toMillis() / 1e3;
      assertThat(ctl.awaitExit()).as(ctl::output).isEqualTo(exit);
      assertThat(ctl.output()).contains(says);
    }
    return Quantiles.median().compute(seconds);
  }
}
