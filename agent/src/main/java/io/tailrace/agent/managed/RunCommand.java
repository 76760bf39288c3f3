package io.tailrace.agent.managed;

import io.tailrace.cluster.Defaults;
import io.tailrace.console.CommandException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code tailrace-agent run}. */
@Command(
    name = "run",
    description = "Runs the agent in the foreground, until SIGTERM.",
    footer = {"%nExample:", "  tailrace-agent run --name node1 --zk zk1:2181,zk2:2181/logs"})
final class RunCommand implements Callable<Integer> {
  @Option(
      names = "--name",
      paramLabel = "NAME",
      required = true,
      description = "The node's name in topologies.")
  private String name;

  @Option(
      names = "--zk",
      paramLabel = "CONNECT",
      description = "ZooKeeper, as HOST:PORT,...[/CHROOT]. Default: ${DEFAULT-VALUE}")
  private String zookeeper = Defaults.LOOPBACK + ":" + Defaults.ZOOKEEPER_PORT;

  @Option(
      names = "--state-dir",
      paramLabel = "DIR",
      description = "Journals and plans. Default: ~/.local/state/tailrace/agents/NAME")
  private @Nullable Path stateDir;

  @Option(
      names = "--address",
      paramLabel = "HOST",
      description = "The address at which other agents reach this one. Default: ${DEFAULT-VALUE}")
  private String address = Defaults.LOOPBACK;

  @Override
  public Integer call() {
    throw new CommandException(
        "not built yet: " + List.of(name, zookeeper, "" + stateDir, address));
  }
}
