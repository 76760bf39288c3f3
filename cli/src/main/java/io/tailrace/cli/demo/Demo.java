package io.tailrace.cli.demo;

import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.file.TopologyText;
import io.tailrace.cli.file.YamlScalars;
import io.tailrace.cli.local.LocalCluster;
import io.tailrace.cli.rollout.Rollouts;
import io.tailrace.cli.status.StatusView;
import io.tailrace.console.Output;
import io.tailrace.console.Words;
import io.tailrace.proto.control.RolloutOptions;
import io.tailrace.proto.flow.DigestRequest;
import io.tailrace.topology.glob.PathPattern;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** The demo's story, up to the point where every line should be stored. */
final class Demo {
  static final int LINES_PER_FILE = 50_000;

  private static final String TOPOLOGY =
      """
      name: demo
      nodes:
        edge:
          sources:
            app: {type: taildir, paths: [%s]}
          sinks:
            out: {type: avro, to: collector.in}
        collector:
          sources:
            in: {type: avro, port: %s}
          sinks:
            store:
              type: hdfs
              path: %s
              roll: {interval: 1s}
      """;
  private static final List<String> NODES = List.of("edge", "collector");
  private static final int LINES_PER_STEP = 1_000;
  private static final long STEP_MILLIS = 40;
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final LocalCluster cluster;
  private final NumberedLog log;
  private final Store store;
  private final Output output;
  private final Tally tally;

  Demo(LocalCluster cluster, NumberedLog log, Store store, Output output) {
    this.cluster = cluster;
    this.log = log;
    this.store = store;
    this.output = output;
    this.tally = new Tally(store, log);
  }

  void run(Path dir) throws IOException, InterruptedException {
    output.say("Starting ZooKeeper, the controller and two agents");
    output.say("  app.log -> edge -> collector -> " + store.url());
    cluster.start(NODES);
    try (ControllerClient client = cluster.connect()) {
      Rollouts rollouts = new Rollouts(client, output);
      rollouts.conclude(
          rollouts.apply(
              TopologyText.of(writeTopology(dir), Map.of(), output).file(),
              RolloutOptions.newBuilder().setSkipChecks(true).build()));
      if (!story()) {
        StatusView.of(client.digest(DigestRequest.getDefaultInstance()))
            .forEach(line -> output.warn(line.text()));
      }
    }
    output.say("Stopping, and comparing every stored line with the log");
  }

  /** False if lines stop arriving. */
  private boolean story() throws IOException, InterruptedException {
    output.say("Writing a rotating log");
    if (!writeUntilStored(LINES_PER_STEP)) {
      return false;
    }
    for (String node : NODES) {
      output.say("Killing " + node + " with SIGKILL, while the log grows");
      log.append(LINES_PER_STEP);
      cluster.kill(node);
      if (!writeUntilStored(log.written() + 1)) {
        return false;
      }
    }
    return awaitTally(0, result -> result.lost() == 0 && result.unfinished() == 0);
  }

  private boolean writeUntilStored(int lines) throws IOException, InterruptedException {
    return awaitTally(LINES_PER_STEP, result -> result.stored() >= lines);
  }

  private boolean awaitTally(int linesPerStep, Predicate<Tally.Result> reached)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    Tally.Result result;
    do {
      log.append(linesPerStep);
      Thread.sleep(STEP_MILLIS);
      result = tally.update();
    } while (!reached.test(result) && System.nanoTime() - deadline < 0);
    output.say(
        "  %s written in %s, %s stored"
            .formatted(
                Words.count(result.written(), "line"),
                Words.count(log.rotations() + 1L, "file"),
                Words.number(result.stored())));
    return reached.test(result);
  }

  private Path writeTopology(Path dir) throws IOException {
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    return Files.writeString(dir.resolve("demo.yaml"), topology(dir, port, store));
  }

  static String topology(Path dir, int port, Store store) {
    return TOPOLOGY.formatted(
        YamlScalars.literal(PathPattern.escape(dir.toString()) + "/app/*.log"),
        port,
        YamlScalars.literal(store.url().replace("%", "%%") + "/%Y-%m-%d/%H"));
  }
}
