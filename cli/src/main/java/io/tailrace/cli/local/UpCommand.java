package io.tailrace.cli.local;

import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.file.TopologyText;
import io.tailrace.cli.file.VarOption;
import io.tailrace.cli.rollout.Rollouts;
import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.console.Shell;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.control.RolloutOptions;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.proto.control.TopologyFile;
import io.tailrace.topology.component.ExecSourceType;
import io.tailrace.topology.model.Node;
import io.tailrace.topology.model.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code ctl up}. */
@Command(
    name = "up",
    description = {
      "Runs a topology on this machine, until Ctrl-C or SIGTERM.",
      "Starts a controller and one agent for each node, applies the file, and then writes"
          + " DIR/context.yaml for other commands. On the same DIR it goes on where it stopped."
    },
    footer = {"%nExample:", "  ctl up topology.yaml --dir run"})
public final class UpCommand implements Callable<Integer> {
  private static final int MOST_PORT = 65_535;

  /** What {@code -o json} prints once the topology runs. */
  record Running(String topology, List<String> nodes, String context, String logs) {}

  @Parameters(paramLabel = "FILE", description = "The topology, in YAML.")
  private Path file;

  @Option(
      names = "--dir",
      paramLabel = "DIR",
      required = true,
      description = "The folder for state and logs.")
  private Path dir;

  @Option(
      names = "--allow-commands",
      description = "Lets exec sources run any command. Paths are always allowed.")
  private boolean allowCommands;

  @Option(
      names = "--label",
      paramLabel = "NAME=VALUE",
      description = "A label for every agent, beside those that its group matches. Repeatable.")
  private Map<String, String> labels = new TreeMap<>();

  @Option(
      names = "--metrics",
      paramLabel = "PORT",
      description = "Has the controller serve the fleet's Prometheus metrics, on loopback.")
  private @Nullable Integer metricsPort;

  @Mixin private VarOption vars;
  @Mixin private Output output;

  @Override
  public Integer call() throws IOException {
    LocalCluster.removeStaleContext(dir);
    if (metricsPort != null && (metricsPort < 1 || metricsPort > MOST_PORT)) {
      throw new CommandException("--metrics: " + metricsPort + " is not a port");
    }
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new CommandException(file + " is not a regular file");
    }
    TopologyText text = TopologyText.of(file, vars.values(), output);
    Topology topology = text.topology();
    if (!allowCommands && runsCommands(topology)) {
      throw new CommandException(
          "the host policy of ctl up allows no exec source; add --allow-commands");
    }
    List<String> nodes = topology.nodes().stream().map(Node::name).toList();
    try (LocalCluster cluster = new LocalCluster(dir, output::say);
        OnSignal signal = new OnSignal(() -> stop(cluster))) {
      LocalPolicy.write(dir, allowCommands);
      if (metricsPort != null) {
        cluster.addControllerOption("--metrics=" + metricsPort);
      }
      output.say("Starting the controller and " + String.join(", ", nodes));
      cluster.start(nodes, node -> labelsOf(topology, node));
      cluster.awaitResumed();
      apply(cluster, text.file());
      Path context = cluster.publishContext();
      output.json(new Running(topology.name(), nodes, "" + context, "" + cluster.logs()));
      output.say("Logs are in " + cluster.logs() + ". Ctrl-C stops. For other commands:");
      output.line("  export TAILRACE_CONTEXT=" + Shell.word(context.toString()));
      signal.awaitExit();
    }
    return 0;
  }

  private static boolean runsCommands(Topology topology) {
    return topology.nodes().stream()
        .flatMap(node -> node.sources().stream())
        .anyMatch(source -> source.component().getType().equals(ExecSourceType.TYPE.name()));
  }

  /** A signal is this command's normal end, so its status is 0. */
  private void stop(LocalCluster cluster) {
    cluster.close();
    output.say("Stopped.");
    Runtime.getRuntime().halt(0);
  }

  private Map<String, String> labelsOf(Topology topology, String name) {
    Map<String, String> own = new TreeMap<>(labels);
    topology.nodes().stream()
        .filter(node -> node.name().equals(name))
        .map(Node::match)
        .filter(Objects::nonNull)
        .forEach(own::putAll);
    return own;
  }

  private void apply(LocalCluster cluster, TopologyFile text) {
    try (ControllerClient client = cluster.connect()) {
      Rollouts rollouts = new Rollouts(client, output);
      RolloutProgress end =
          rollouts.apply(text, RolloutOptions.newBuilder().setSkipChecks(true).build());
      try {
        rollouts.conclude(end);
      } catch (CommandException e) {
        // A topology whose HDFS is away is in place: it queues events, and heals by itself.
        if (end.getRollout().getPhase() != Rollout.Phase.UNHEALTHY) {
          throw e;
        }
        String.valueOf(e.getMessage()).lines().forEach(output::warn);
      }
    }
  }
}
