package io.tailrace.e2e.benchmark.race;

import io.tailrace.console.CommandException;
import io.tailrace.e2e.benchmark.AccessLog;
import io.tailrace.e2e.benchmark.Benchmarks;
import io.tailrace.e2e.benchmark.HdfsOutput;
import io.tailrace.e2e.benchmark.Workplace;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs one job, from files over two hops to storage, through each entrant in turn. */
@Command(name = "race", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Race implements Callable<Integer> {
  @Parameters(paramLabel = "ENTRANT", description = "Any of: ${COMPLETION-CANDIDATES}.")
  private List<Entrant> entrants = List.of(Entrant.values());

  @Option(names = "--runs", description = "How often each one runs.")
  private int runs = 3;

  @Option(names = "--files", description = "The most files of about 50 MB to time in a run.")
  private int files = 30;

  @Option(names = "--chart", paramLabel = "FILE", description = "Where to write a chart, as SVG.")
  private Path chart;

  public static void main(String[] arguments) {
    Benchmarks.runAndExit(new Race(), arguments);
  }

  @Override
  public Integer call() throws IOException {
    if (runs < 1 || files < 1) {
      throw new CommandException("it takes at least one run and one file");
    } else if (entrants.contains(Entrant.RSYSLOG) && !Files.isExecutable(Rsyslog.PROGRAM)) {
      throw new CommandException(
          Rsyslog.PROGRAM + " is missing; install rsyslog, or name the other entrants");
    }
    Path folder = Workplace.create("race");
    Standings standings = race(folder);
    System.out.printf(
        "%nEvery line was stored once. Medians of %d:%n%n%s", runs, standings.table());
    if (chart != null) {
      Files.writeString(chart, standings.chart());
    }
    FileUtil.fullyDelete(folder.toFile());
    return 0;
  }

  private Standings race(Path folder) throws IOException {
    List<AccessLog> input = new ArrayList<>();
    while (entrants.stream().anyMatch(entrant -> filesOf(entrant) >= input.size())) {
      input.add(AccessLog.write(folder, input.size()));
    }
    Standings standings = new Standings();
    try (Rig shared = Workplace.rigIn(folder)) {
      HdfsOutput hdfs = new HdfsOutput(shared);
      // Otherwise the first entrant would pay for the compiling of the DataNode's code.
      Lap.run(new PlainWrite(hdfs), folder, input);
      for (int run = 1; run <= runs; run++) {
        for (Entrant entrant : entrants) {
          Lap lap =
              lap(entrant, folder.resolve("lap"), hdfs, input.subList(0, 1 + filesOf(entrant)));
          standings.add(entrant, lap);
          System.out.printf(
              "run %d  %-34s %6.1f MB/s %6.1f CPU s per GB  %s MB%n",
              run,
              entrant.title,
              lap.megabytesPerSecond(),
              lap.cpuSecondsPerGigabyte(),
              lap.peaks());
        }
      }
    }
    return standings;
  }

  private int filesOf(Entrant entrant) {
    return Math.min(files, entrant.files);
  }

  private static Lap lap(Entrant entrant, Path folder, HdfsOutput hdfs, List<AccessLog> input)
      throws IOException {
    Path logs = Files.createDirectories(folder.resolve("logs"));
    Lap lap;
    try (Rig rig = Workplace.rigIn(folder)) {
      lap = Lap.run(entrant.start(rig, logs, hdfs), logs, input);
    }
    FileUtil.fullyDelete(folder.toFile());
    return lap;
  }
}
