package io.tailrace.e2e.benchmark.width;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import io.tailrace.e2e.benchmark.CtlTimer;
import io.tailrace.e2e.benchmark.Workplace;
import io.tailrace.e2e.rig.Cluster;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times whole runs of ctl on a topology of many groups. One of its hosts is a real agent, with a
 * source for every ten groups.
 */
final class BigTopology {
  /** The second is about as many of these nodes as a znode holds. */
  private static final List<Integer> NODES = List.of(200, 2_000);

  private static final int REPEATS = 3;
  private static final String GROUP =
      """
        group%1$d:
          match: {service: s%1$d}
          sources:
            app: {type: taildir, paths: ["/var/log/s%1$d/*.log"]}
          sinks:
            out: {type: hdfs, path: "hdfs://127.0.0.1/logs/s%1$d/%%Y-%%m-%%d"}
      """;
  private static final String HOST =
      """
      name: big
      nodes:
        host:
          sinks:
            out: {type: file_roll, directory: "%s"}
          sources:
      """;
  private static final String SOURCE = "      app%1$d: {type: taildir, paths: [\"%2$s\"]}\n";

  private BigTopology() {}

  static void time(Path folder) throws IOException {
    System.out.println(
        "\n| Command | Nodes | Sources on the real host | Seconds |\n|---|---|---|---|");
    for (int nodes : NODES) {
      try (Rig rig = Workplace.rigIn(Files.createDirectory(folder.resolve("ctl-" + nodes)))) {
        time(rig, nodes);
      }
    }
  }

  private static void time(Rig rig, int nodes) throws IOException {
    int sources = nodes / 10;
    StringBuilder yaml = new StringBuilder(HOST.formatted(rig.path("out")));
    for (int at = 0; at < sources; at++) {
      yaml.append(SOURCE.formatted(at, rig.write("logs/" + at + "/app.log", "line " + at + "\n")));
    }
    IntStream.range(1, nodes).forEach(at -> yaml.append(GROUP.formatted(at)));
    Path file = rig.write("big.yaml", yaml.toString());
    Path changed = rig.write("changed.yaml", yaml.toString().replace("/*.log", "/*.txt"));
    String size = "%,d | %,d".formatted(nodes, sources);

    printTime(rig, size, 0, "valid", "validate", file);
    Cluster.controller(rig, "--zk-port", 0).startAgent("host");
    rig.ctl("apply", file).succeeds();
    printTime(rig, size, 1, "group1", "diff", changed);
    printTime(rig, size, 0, "big is complete", "audit", "--through", "now", "--wait", "60s");
    Path out = rig.path("out");
    try (Stream<Path> files = Files.list(out)) {
      assertThat(files.flatMap(each -> contentOf(each.toFile(), StandardCharsets.UTF_8).lines()))
          .hasSize(sources);
    }
  }

  private static void printTime(Rig rig, String size, int exit, String says, Object... command)
      throws IOException {
    double seconds = new CtlTimer(rig, REPEATS).medianSeconds(exit, says, command);
    System.out.printf("| `ctl %s` | %s | %.1f |%n", command[0], size, seconds);
  }
}
