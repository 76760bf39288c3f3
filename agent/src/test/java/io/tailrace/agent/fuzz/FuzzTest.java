package io.tailrace.agent.fuzz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class FuzzTest {
  private static final int MUTANTS_PER_SEED = 100;

  static Set<String> targets() {
    return Fuzzer.TARGETS.keySet();
  }

  @ParameterizedTest
  @MethodSource("targets")
  void acceptsItsSeedsAndSurvivesTheirMutants(String name) throws IOException {
    FuzzTarget target = Fuzzer.TARGETS.get(name);
    Random random = new Random(1);
    assertThat(target.seeds()).isNotEmpty();
    for (byte[] seed : target.seeds()) {
      assertThat(target.accepts(seed.clone())).as(HexFormat.of().formatHex(seed)).isTrue();
      for (int mutant = 0; mutant < MUTANTS_PER_SEED; mutant++) {
        byte[] input = seed.clone();
        input[random.nextInt(input.length)] = (byte) random.nextInt();
        target.accepts(
            mutant % 2 == 0 ? input : Arrays.copyOf(input, random.nextInt(input.length)));
      }
    }
  }

  /** In a JVM of its own, since Jazzer rewrites every class that is loaded. */
  @ParameterizedTest
  @MethodSource("targets")
  @EnabledIfSystemProperty(named = "fuzz", matches = "\\d+")
  @Timeout(value = 7, unit = TimeUnit.DAYS)
  void survivesJazzer(String name) throws Exception {
    assumeThat(name).matches(System.getProperty("fuzz.target", ".*"));
    Path folder = Path.of("target", "fuzz", name).toAbsolutePath();
    Path corpus = Files.createDirectories(folder.resolve("corpus"));
    for (byte[] seed : Fuzzer.TARGETS.get(name).seeds()) {
      Files.write(corpus.resolve("seed" + Arrays.hashCode(seed)), seed);
    }
    Path log = folder.resolve("jazzer.log");

    Process jazzer =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-cp",
                classPath(),
                "com.code_intelligence.jazzer.Jazzer",
                "--target_class=" + Fuzzer.class.getName(),
                "--target_args=" + name,
                "--instrumentation_includes=io.tailrace.**:org.apache.avro.io.**",
                "-max_total_time=" + System.getProperty("fuzz"),
                "-timeout=20",
                corpus.toString())
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();

    try {
      assertThat(jazzer.waitFor()).as("Jazzer's exit code; see %s", log).isZero();
    } finally {
      jazzer.destroy();
    }
  }

  /** Jazzer scans every class on its path, and Hadoop's would fill its heap. */
  private static String classPath() {
    return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !Path.of(entry).getFileName().toString().startsWith("hadoop-"))
        .collect(Collectors.joining(File.pathSeparator));
  }
}
