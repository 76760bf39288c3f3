package io.tailrace.e2e.benchmark.fleet;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Iterables;
import com.google.errorprone.annotations.FormatMethod;
import io.tailrace.cli.client.UnreachableException;
import io.tailrace.console.CommandException;
import io.tailrace.e2e.benchmark.Benchmarks;
import io.tailrace.e2e.benchmark.Usage;
import io.tailrace.e2e.benchmark.Workplace;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Measures what fleets of several sizes cost their controller. */
@Command(name = "fleet", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class FleetBenchmark implements Callable<Integer> {
  private static final Duration IDLE = Duration.ofSeconds(10);
  private static final Duration REST = Duration.ofSeconds(2);
  private static final int STATUS_CALLS = 15;

  /** Its group is the time, to a tenth of a second. */
  private static final Pattern REGISTRATION =
      Pattern.compile("(\\d\\d:\\d\\d:\\d\\d\\.\\d).* Agent \\S+ connected");

  @Parameters(paramLabel = "AGENTS", description = "The sizes of the fleets.")
  private List<Integer> sizes = List.of(100, 1000);

  @Option(names = "--changes", description = "How many changes to time in each fleet.")
  private int changes = 9;

  @Option(names = "--outage", description = "For how many seconds the controller is stopped.")
  private int outageSeconds;

  public static void main(String[] arguments) {
    Benchmarks.runAndExit(new FleetBenchmark(), arguments);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (changes < 1 || Collections.min(sizes) <= SimulatedHosts.COLLECTORS) {
      throw new CommandException(
          "it takes a change, and more agents than the %d collectors"
              .formatted(SimulatedHosts.COLLECTORS));
    }
    Path folder = Workplace.create("fleet");
    for (int size : sizes) {
      System.out.printf("%n%,d agents%n", size);
      try (Rig rig = Workplace.rigIn(Files.createTempDirectory(folder, size + "-"))) {
        measure(rig, size);
      }
    }
    FileUtil.fullyDelete(folder.toFile());
    return 0;
  }

  private void measure(Rig rig, int size) throws IOException, InterruptedException {
    Stopwatch joining = Stopwatch.createStarted();
    try (SimulatedFleet fleet = new SimulatedFleet(rig, size)) {
      print("joining, and the first revision", "%,d ms", joining.elapsed().toMillis());
      measureIdling(fleet.controller());
      measureChanges(fleet);
      timeCalls("status", fleet::digest);
      timeCalls("status of every host", fleet::status);
      printMemory(fleet.controller());
      System.out.printf("  After the controller was stopped for %d s%n", outageSeconds);
      measureRestart(fleet);
      print("the next change", "%,d ms", fleet.change().confirmed().toMillis());
      printMemory(fleet.controller());
    }
  }

  private static void measureIdling(Program controller) throws InterruptedException {
    Thread.sleep(REST.toMillis());
    Duration before = cpuOf(controller);
    Thread.sleep(IDLE.toMillis());
    long used = cpuOf(controller).minus(before).toMillis();
    print("controller's CPU while idle", "%.1f%% of a core", 100.0 * used / IDLE.toMillis());
  }

  private void measureChanges(SimulatedFleet fleet) throws InterruptedException {
    List<SimulatedFleet.Change> times = new ArrayList<>();
    List<Duration> cpu = new ArrayList<>();
    List<Duration> hostsCpu = new ArrayList<>();
    for (int change = 0; change < changes; change++) {
      Duration before = cpuOf(fleet.controller());
      Duration hostsBefore = fleet.hostsCpu();
      times.add(fleet.change());
      hostsCpu.add(fleet.hostsCpu().minus(hostsBefore));
      cpu.add(cpuOf(fleet.controller()).minus(before));
      Thread.sleep(REST.toMillis());
    }
    printTimes(
        "a change is confirmed by all",
        times.stream().map(SimulatedFleet.Change::confirmed).toList());
    printTimes("its rollout has ended", times.stream().map(SimulatedFleet.Change::ended).toList());
    printTimes("controller's CPU for it", cpu);
    printTimes("all agents' CPU for it", hostsCpu);
  }

  private void measureRestart(SimulatedFleet fleet) throws IOException, InterruptedException {
    Program controller = fleet.controller();
    long plansTaken = fleet.plansTaken().count();
    controller.stop();
    Thread.sleep(Duration.ofSeconds(outageSeconds).toMillis());
    int logged = controller.output().length();

    Stopwatch sinceStart = Stopwatch.createStarted();
    controller.start();
    SimulatedFleet.await("the controller")
        .pollInterval(Duration.ofMillis(100))
        .failFast("the controller has ended", () -> !controller.isAlive())
        .until(() -> controller.output().indexOf("Ready at", logged) >= 0);
    print("ready", "%,d ms", sinceStart.elapsed().toMillis());

    List<Duration> calls = new ArrayList<>();
    SimulatedFleet.await("the fleet's return")
        .ignoreExceptionsInstanceOf(UnreachableException.class)
        .until(
            () -> {
              Stopwatch call = Stopwatch.createStarted();
              try {
                return fleet.digest().getIllHosts() == 0 && fleet.isWell(fleet.status());
              } finally {
                calls.add(call.elapsed());
              }
            });
    print("all agents back", "%,d ms", sinceStart.elapsed().toMillis());
    print(
        "most registrations in 100 ms", "%,d", busiestTenth(controller.output().substring(logged)));
    printTimes("status meanwhile", calls);
    long changed = fleet.plansTaken().count() - plansTaken;
    print("plans changed", "%,d", changed);
    assertThat(changed).as("plans that the restart changed").isZero();
  }

  private static long busiestTenth(String log) {
    Map<String, Long> registrations =
        REGISTRATION.matcher(log).results().collect(groupingBy(line -> line.group(1), counting()));
    return Collections.max(registrations.values());
  }

  private static void timeCalls(String what, Runnable call) {
    printTimes(what, Stream.generate(() -> time(call)).limit(STATUS_CALLS).toList());
  }

  private static Duration time(Runnable work) {
    Stopwatch watch = Stopwatch.createStarted();
    work.run();
    return watch.elapsed();
  }

  private static Duration cpuOf(Program program) {
    return Usage.cpu(program.handle());
  }

  private static void printMemory(Program controller) throws IOException {
    print(
        "controller's peak resident memory",
        "%,d MB",
        Usage.peakResidentMegabytes(controller.handle()));
  }

  private static void printTimes(String what, List<Duration> times) {
    List<Duration> sorted = times.stream().sorted().toList();
    print(
        what,
        "median %,d ms, worst %,d ms, first %,d ms",
        sorted.get(sorted.size() / 2).toMillis(),
        Iterables.getLast(sorted).toMillis(),
        times.get(0).toMillis());
  }

  @FormatMethod
  private static void print(String what, String format, Object... figures) {
    System.out.printf("  %-36s %s%n", what, String.format(format, figures));
  }
}
