package io.tailrace.e2e.benchmark.width;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Futures;
import io.tailrace.e2e.benchmark.Fingerprint;
import io.tailrace.e2e.benchmark.Usage;
import io.tailrace.e2e.rig.Patience;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;

/**
 * One product's run of one case: a warm-up that finds its pace, the timed rounds, and the check.
 */
final class Heat {
  /** Rounds are multiples of this, which is about one of Flume's batches. */
  private static final int STEP_BLOCKS = 50;

  private static final int FIRST_BLOCKS = 100;
  private static final int MOST_GROWTH = 6;
  private static final double MOST_BYTES = 600e6;

  /** A round's last events wait for a timer in either product, so the clock stops before them. */
  private static final double TIMED_SHARE = 0.9;

  private static final Duration POLL = Duration.ofMillis(20);
  private static final Duration LONGEST_TIMER = Duration.ofMillis(1200);

  /** The memory is the sum of the agents' peaks so far. */
  record Figures(double megabytesPerSecond, double cpuSecondsPerGigabyte, long peakMegabytes) {}

  /** The output began to grow after {@code delay} of the {@code seconds}. */
  private record Lap(long progress, double seconds, double delay, Duration cpu, long peak) {}

  private final Case subject;
  private final Text text;
  private final Text stored;
  private final Inlet inlet;
  private final Outlet outlet;
  private final List<ProcessHandle> agents;
  private int blocks;
  private double progressPerBlock;

  Heat(Case subject, Text text, Site site, Product product) throws Exception {
    this.subject = subject;
    this.text = text;
    stored = text.map(subject.stored, StandardCharsets.UTF_8);
    inlet = subject.inlet.make(site, text);
    outlet = subject.outlet.make(site);
    agents = subject.agents.start(site, product);
  }

  /** Times a round that lasts about so long, and then, unless the scale is 1, a larger one. */
  List<Figures> run(double seconds, int scale) throws Exception {
    inlet.prepare(next(FIRST_BLOCKS, false)).run();
    check(Duration.ZERO);

    int size = FIRST_BLOCKS;
    double blocksPerSecond = Double.MAX_VALUE;
    for (double warm = 0; warm < seconds; ) {
      size = sizeFor(blocksPerSecond * seconds / 2, size);
      Lap lap = lap(size, false);
      blocksPerSecond = lap.progress / progressPerBlock / (lap.seconds - lap.delay);
      warm += lap.seconds - lap.delay;
    }
    size = Math.max(subject.leastBlocks, sizeFor(blocksPerSecond * seconds, size));
    List<Lap> laps = new ArrayList<>(List.of(lap(size, true)));
    if (scale > 1) {
      laps.add(lap(size * scale, true));
    }
    check(LONGEST_TIMER);
    return laps.stream().map(this::figures).toList();
  }

  private int sizeFor(double wanted, int last) {
    double most = Math.min(MOST_GROWTH * last, MOST_BYTES / text.bytesPerBlock());
    return STEP_BLOCKS * (int) Math.ceil(Math.min(wanted, most) / STEP_BLOCKS);
  }

  private Inlet.Round next(int size, boolean timed) {
    blocks += size;
    return new Inlet.Round(blocks - size, blocks, timed);
  }

  private Lap lap(int size, boolean timed) throws Exception {
    Inlet.Handover handover = inlet.prepare(next(size, timed));
    long before = awaitQuiet(POLL.multipliedBy(timed ? 10 : 1));
    double goal = before + TIMED_SHARE * size * progressPerBlock;
    Duration cpuBefore = Usage.cpu(agents);
    Stopwatch watch = Stopwatch.createStarted();
    FutureTask<Boolean> sending =
        inBackground(
            () -> {
              handover.run();
              return true;
            });
    long progress = awaitMoreThan(before);
    double delay = Math.max(0, secondsOf(watch) - POLL.toMillis() / 1e3);
    while (progress < goal) {
      progress = awaitMoreThan(progress);
    }
    double seconds = secondsOf(watch);
    Lap lap =
        new Lap(progress - before, seconds, delay, Usage.cpu(agents).minus(cpuBefore), peak());
    sending.get();
    return lap;
  }

  private long awaitMoreThan(long progress) {
    return Patience.await("more output")
        .pollDelay(POLL)
        .pollInterval(POLL)
        .until(outlet::progress, now -> now > progress);
  }

  /** Returns the progress once it has stood still for so long. */
  private long awaitQuiet(Duration time) throws IOException, InterruptedException {
    long progress = outlet.progress();
    for (Stopwatch quiet = Stopwatch.createStarted(); quiet.elapsed().compareTo(time) < 0; ) {
      Thread.sleep(POLL.toMillis());
      long last = progress;
      progress = outlet.progress();
      if (progress != last) {
        quiet.reset().start();
      }
    }
    return progress;
  }

  /** Fails unless each line so far is stored once, as the case says. */
  private void check(Duration quiet) throws IOException {
    FutureTask<Fingerprint> lines = inBackground(() -> Fingerprint.of(stored.open(0, blocks)));
    Supplier<Fingerprint> expected = () -> outlet.expect(Futures.getUnchecked(lines));
    Fingerprint found =
        Patience.await("all the lines")
            .ignoreExceptions()
            .until(
                () -> {
                  awaitQuiet(quiet);
                  return outlet.read();
                },
                // With as many lines, the last may yet be half written.
                read -> read.equals(expected.get()) || read.lines() > expected.get().lines());
    assertThat(found).as("the stored lines").isEqualTo(expected.get());
    progressPerBlock = (double) outlet.progress() / blocks;
  }

  private Figures figures(Lap lap) {
    double bytes = lap.progress / progressPerBlock * text.bytesPerBlock();
    return new Figures(
        bytes / 1e6 / lap.seconds, lap.cpu.toMillis() / 1e3 / (bytes / 1e9), lap.peak);
  }

  private long peak() throws IOException {
    long megabytes = 0;
    for (ProcessHandle agent : agents) {
      megabytes += Usage.peakResidentMegabytes(agent);
    }
    return megabytes;
  }

  private static <T> FutureTask<T> inBackground(Callable<T> work) {
    FutureTask<T> task = new FutureTask<>(work);
    new Thread(task).start();
    return task;
  }

  private static double secondsOf(Stopwatch watch) {
    return watch.elapsed().toNanos() / 1e9;
  }
}
