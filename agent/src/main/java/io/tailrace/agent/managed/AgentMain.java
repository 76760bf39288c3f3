package io.tailrace.agent.managed;

import io.tailrace.console.Commands;
import io.tailrace.console.Version;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code tailrace-agent} command. */
@Command(
    name = "tailrace-agent",
    description = "Runs an agent that takes its plans from a cluster.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    versionProvider = Version.class,
    subcommands = {RunCommand.class, DeadLettersCommand.class},
    footer = {"%nExample:", "  tailrace-agent run --name node1"})
public final class AgentMain {
  public static void main(String[] arguments) {
    System.exit(Commands.of(new AgentMain()).execute(arguments));
  }
}
