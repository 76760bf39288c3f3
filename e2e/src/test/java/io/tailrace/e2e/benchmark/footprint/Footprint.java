package io.tailrace.e2e.benchmark.footprint;

import io.tailrace.console.CommandException;
import io.tailrace.e2e.benchmark.AccessLog;
import io.tailrace.e2e.benchmark.Benchmarks;
import io.tailrace.e2e.benchmark.HdfsOutput;
import io.tailrace.e2e.benchmark.TwoHops;
import io.tailrace.e2e.benchmark.Workplace;
import io.tailrace.e2e.rig.Rig;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.hadoop.fs.FileUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures what Tailrace costs a host in memory, idle time and waiting. */
@Command(name = "footprint", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Footprint implements Callable<Integer> {
  @Parameters(paramLabel = "FIGURE", description = "Any of: ${COMPLETION-CANDIDATES}.")
  private List<Figure> figures = List.of(Figure.values());

  @Option(names = "--runs", description = "How often each one is measured.")
  private int runs = 3;

  @Option(names = "--java-opts", paramLabel = "FLAGS", description = "JVM flags to try.")
  private String javaOpts = "";

  public static void main(String[] arguments) {
    Benchmarks.runAndExit(new Footprint(), arguments);
  }

  @Override
  public Integer call() throws Exception {
    if (runs < 1) {
      throw new CommandException("it takes at least one run");
    }
    Path folder = Workplace.create("footprint");
    Map<String, List<Reading>> readings = new LinkedHashMap<>();
    try (Rig shared = Workplace.rigIn(folder)) {
      HdfsOutput hdfs = new HdfsOutput(shared);
      AccessLog log = AccessLog.write(folder, 0);
      for (Figure figure : figures) {
        for (int run = 1; run <= runs; run++) {
          for (Reading reading : measure(figure, folder.resolve("run"), hdfs, log)) {
            System.out.printf("run %d  %-58s %7.2f%n", run, reading.what(), reading.value());
            readings.computeIfAbsent(reading.what(), what -> new ArrayList<>()).add(reading);
          }
        }
      }
    }
    System.out.printf("%nEvery line was stored once. Medians of %d:%n%n", runs);
    readings.values().stream().map(Reading::summary).forEach(System.out::println);
    FileUtil.fullyDelete(folder.toFile());
    return 0;
  }

  private List<Reading> measure(Figure figure, Path folder, HdfsOutput hdfs, AccessLog log)
      throws Exception {
    List<Reading> readings;
    try (Rig rig = Workplace.rigIn(Files.createDirectories(folder))) {
      rig.setEnv("TAILRACE_JAVA_OPTS", javaOpts);
      TwoHops hops = new TwoHops(rig);
      hops.apply("", "path: '%s'".formatted(hdfs.url()));
      readings = figure.measure(new Bench(rig, hops, hdfs, log));
    }
    FileUtil.fullyDelete(folder.toFile());
    return readings;
  }
}
