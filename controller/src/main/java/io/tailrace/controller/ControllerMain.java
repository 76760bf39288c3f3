package io.tailrace.controller;

import io.tailrace.cluster.Defaults;
import io.tailrace.console.CommandException;
import io.tailrace.console.Commands;
import io.tailrace.console.Version;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code tailrace-controller} command. */
@Command(
    name = "tailrace-controller",
    description = {
      "Runs a controller in the foreground, on loopback.",
      "It writes DIR/context.yaml, for ctl, once it is ready."
    },
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    footer = {"%nExample:", "  tailrace-controller --dir /srv/tailrace --zk zk1:2181,zk2:2181/logs"})
public final class ControllerMain implements Callable<Integer> {
  @Option(
      names = "--dir",
      paramLabel = "DIR",
      description = "The controller's folder. Default: ${DEFAULT-VALUE}")
  private Path dir = Defaults.controllerDir();

  @Option(
      names = "--port",
      paramLabel = "N",
      description =
          "The port for ctl and agents; 0 takes the one it had, or any free one."
              + " Default: ${DEFAULT-VALUE}")
  private int port = Defaults.CONTROLLER_PORT;

  @Option(
      names = "--zk",
      paramLabel = "CONNECT",
      description = "An existing ensemble, as HOST:PORT,...[/CHROOT]. Default: an embedded server.")
  private @Nullable String zookeeper;

  @Option(
      names = "--zk-port",
      paramLabel = "N",
      description = "The embedded server's port; 0 as for --port. Default: ${DEFAULT-VALUE}")
  private int zookeeperPort = Defaults.ZOOKEEPER_PORT;

  public static void main(String[] arguments) {
    System.exit(Commands.of(new ControllerMain()).execute(arguments));
  }

  @Override
  public Integer call() {
    throw new CommandException("not built yet: " + List.of(dir, port, "" + zookeeper, zookeeperPort));
  }
}
