package io.tailrace.e2e.benchmark.soak;

import com.google.common.base.Stopwatch;
import io.tailrace.cli.demo.HadoopStore;
import io.tailrace.cli.demo.NumberedLog;
import io.tailrace.cli.demo.Store;
import io.tailrace.console.CommandException;
import io.tailrace.e2e.benchmark.Benchmarks;
import io.tailrace.e2e.benchmark.HdfsOutput;
import io.tailrace.e2e.benchmark.TwoHops;
import io.tailrace.e2e.benchmark.Workplace;
import io.tailrace.e2e.rig.Rig;
import io.tailrace.e2e.rig.Traffic;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs two managed hops under steady traffic, and fails if a process grows or a line is wrong. */
@Command(name = "soak", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Soak implements Callable<Integer> {
  private static final int SAMPLES = 24;
  private static final int SAMPLES_PER_APPLY = 2;
  private static final int LINES_PER_TURN = 100;
  private static final Duration TURN = Duration.ofMillis(200);
  private static final int LINES_PER_FILE = 10_000;
  private static final int ROTATED_FILES_KEPT = 3;

  @Option(names = "--minutes", description = "How long the traffic lasts.")
  private int minutes = 60;

  public static void main(String[] arguments) {
    Benchmarks.runAndExit(new Soak(), arguments);
  }

  @Override
  public Integer call() throws Exception {
    if (minutes < 1) {
      throw new CommandException("it takes at least a minute");
    }
    Path folder = Workplace.create("soak");
    try (Rig rig = Workplace.rigIn(folder)) {
      soak(new HdfsOutput(rig).url(), new TwoHops(rig));
    }
    FileUtil.fullyDelete(folder.toFile());
    return 0;
  }

  private void soak(String url, TwoHops hops) throws Exception {
    NumberedLog log = new NumberedLog(hops.logs(), LINES_PER_FILE);
    List<History> histories =
        List.of(
            new History(TwoHops.EDGE, hops.edge().handle()),
            new History(TwoHops.COLLECTOR, hops.collector().handle()),
            new History("controller", hops.cluster().program().handle()));
    apply(hops, url, 0);
    try (Traffic traffic = new Traffic(log, LINES_PER_TURN, TURN)) {
      Stopwatch watch = Stopwatch.createStarted();
      for (int sample = 1; sample <= SAMPLES; sample++) {
        Duration due = Duration.ofMinutes(minutes).multipliedBy(sample).dividedBy(SAMPLES);
        while (watch.elapsed().compareTo(due) < 0) {
          Thread.sleep(TURN.toMillis());
          deleteOldLogs(hops.logs(), log.rotations());
        }
        for (History history : histories) {
          System.out.printf("%5d s  %s%n", watch.elapsed().toSeconds(), history.sample());
        }
        if (sample % SAMPLES_PER_APPLY == 0) {
          apply(hops, url, sample / SAMPLES_PER_APPLY);
        }
      }
    }
    hops.cluster().rig().ctl("audit", "--through", "now", "--wait", "60s").succeeds();
    hops.stopAgents();
    Store store = HadoopStore.create(url);
    Traffic.assertStoredOnce(log, store);
    System.out.printf(
        "%nAll %,d lines were stored once, from %d logs in %d files%n%n",
        log.written(), log.rotations() + 1, store.files().size());
    if (histories.stream().filter(history -> !history.judge(System.out)).count() > 0) {
      throw new CommandException("a process has grown");
    }
  }

  /** Each revision restarts the edge's source and the collector's sink. */
  private static void apply(TwoHops hops, String url, int revision) throws IOException {
    hops.apply(
        "headers: {revision: r%d}".formatted(revision),
        "path: '%s/%%Y-%%m-%%d/%%H%%M', roll: {interval: %ds}".formatted(url, 10 + revision % 2));
  }

  private static void deleteOldLogs(Path logs, int rotations) throws IOException {
    int newest = rotations - ROTATED_FILES_KEPT;
    for (int old = newest; old > 0 && old > newest - ROTATED_FILES_KEPT; old--) {
      Files.deleteIfExists(logs.resolve("app-" + old + ".log"));
    }
  }
}
