package io.tailrace.controller;

import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.Defaults;
import io.tailrace.cluster.Hosts;
import io.tailrace.console.Commands;
import io.tailrace.console.Readiness;
import io.tailrace.console.Version;
import io.tailrace.controller.backup.BackupCommands;
import io.tailrace.controller.identity.Ensemble;
import io.tailrace.monitoring.MetricsOption;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;

/** The {@code tailrace-controller} command. */
@Command(
    name = "tailrace-controller",
    description = {
      "Runs a controller in the foreground. The first start makes the cluster's keys.",
      "It writes DIR/context.yaml, an admin's context for ctl, once it is ready."
    },
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Version.class,
    subcommands = {
      BackupCommands.Take.class,
      BackupCommands.Restore.class,
      BackupCommands.Join.class
    },
    footer = {
      "%nExample:",
      "  tailrace-controller --dir /srv/tailrace --zk zk1:2181,zk2:2181/logs"
    })
public final class ControllerMain implements Callable<Integer> {
  private static final int MOST_PORT = 65_535;

  @Spec private CommandSpec spec;

  @Mixin private FolderOption folder;
  @Mixin private EnsembleOptions ensemble;
  @Mixin private MetricsOption metrics;

  @Option(
      names = "--listen",
      paramLabel = "ADDRESS",
      description = "The one local address to listen on. Default: all of them.")
  private @Nullable String listen;

  @Option(
      names = "--advertise",
      paramLabel = "HOST",
      description =
          "The host that agents and ctl dial. Default: that of --listen, or else this host's address.")
  private @Nullable String advertise;

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The port for ctl and agents; 0 takes the one it had, or any free one."
              + " Default: ${DEFAULT-VALUE}")
  private int port = Defaults.CONTROLLER_PORT;

  @Option(
      names = "--zk-port",
      paramLabel = "N",
      description = "The embedded server's port; 0 as for --port. Default: ${DEFAULT-VALUE}")
  private int zookeeperPort = Defaults.ZOOKEEPER_PORT;

  public static void main(String[] arguments) {
    System.exit(command().execute(arguments));
  }

  /** Refuses options before a subcommand's name, which would silently not be that command's. */
  public static CommandLine command() {
    CommandLine command = Commands.of(new ControllerMain());
    return command.setExecutionStrategy(
        parsed -> {
          if (parsed.hasSubcommand() && !parsed.matchedOptions().isEmpty()) {
            throw new ParameterException(
                command, "put options after '" + parsed.subcommand().commandSpec().name() + "'");
          }
          return new CommandLine.RunLast().execute(parsed);
        });
  }

  @Override
  public Integer call() throws IOException {
    for (int chosen : List.of(port, zookeeperPort)) {
      if (chosen < 0 || chosen > MOST_PORT) {
        throw new ParameterException(spec.commandLine(), chosen + " is not a port");
      }
    }
    String zookeeper = ensemble.chosen().connect();
    if (zookeeper != null
        && !zookeeper.equals(Ensemble.EMBEDDED)
        && spec.commandLine().getParseResult().hasMatchedOption("--zk-port")) {
      throw new ParameterException(
          spec.commandLine(), "--zk-port is for the embedded server, which --zk replaces");
    }
    Controller.Options options =
        new Controller.Options(
            folder.dir(), endpoint(), port, ensemble.chosen(), zookeeperPort, Patience.DEFAULT);
    metrics.open();
    try (Controller controller = Controller.start(options)) {
      Runtime.getRuntime().addShutdownHook(new Thread(controller::close, "stop"));
      metrics.watch(controller::metrics);
      Readiness.report();
      throw controller.failure().join();
    }
  }

  private Endpoint endpoint() throws IOException {
    InetAddress address;
    try {
      address =
          listen == null ? new InetSocketAddress(0).getAddress() : InetAddress.getByName(listen);
    } catch (UnknownHostException e) {
      throw new ParameterException(
          spec.commandLine(), "--listen: unknown host '" + listen + "'", e);
    }
    String host = advertise;
    if (host == null) {
      host = listen == null || address.isAnyLocalAddress() ? Hosts.ownAddress() : listen;
    }
    Optional<String> mistake = Hosts.mistakeIn(host);
    if (mistake.isPresent()) {
      throw new ParameterException(spec.commandLine(), mistake.get());
    }
    return new Endpoint(address, host, ConnectionLimiter.Limits.DEFAULT);
  }
}
