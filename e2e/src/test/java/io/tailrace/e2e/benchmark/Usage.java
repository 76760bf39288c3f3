package io.tailrace.e2e.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a running process uses, or has used so far, on Linux. */
public final class Usage {
  private Usage() {}

  public static Duration cpu(ProcessHandle process) {
    return process.info().totalCpuDuration().orElseThrow();
  }

  public static Duration cpu(List<ProcessHandle> processes) {
    return processes.stream().map(Usage::cpu).reduce(Duration.ZERO, Duration::plus);
  }

  public static long peakResidentMegabytes(ProcessHandle process) throws IOException {
    return status(process, "VmHWM") * 1024 / 1_000_000;
  }

  public static long residentMegabytes(ProcessHandle process) throws IOException {
    return status(process, "VmRSS") * 1024 / 1_000_000;
  }

  public static long threads(ProcessHandle process) throws IOException {
    return status(process, "Threads");
  }

  public static long descriptors(ProcessHandle process) throws IOException {
    try (Stream<Path> open = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
      return open.count();
    }
  }

  /** Of a JVM, which collects its garbage for this. */
  public static long liveHeapBytes(ProcessHandle process) throws IOException {
    String jcmd = Rig.jdkTool("jcmd").toString();
    Process histogram =
        new ProcessBuilder(jcmd, Long.toString(process.pid()), "GC.class_histogram").start();
    try (InputStream out = histogram.getInputStream()) {
      return numberAfter("Total +\\d+", new String(out.readAllBytes(), StandardCharsets.UTF_8));
    }
  }

  private static long status(ProcessHandle process, String field) throws IOException {
    return numberAfter(
        field + ":", Files.readString(Path.of("/proc/" + process.pid() + "/status")));
  }

  private static long numberAfter(String regex, String text) {
    Matcher found = Pattern.compile("(?m)^" + regex + "\\s+(\\d+)").matcher(text);
    assertThat(found.find()).as(text).isTrue();
    return Long.parseLong(found.group(1));
  }
}
