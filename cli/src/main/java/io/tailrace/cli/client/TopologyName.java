package io.tailrace.cli.client;

import picocli.CommandLine.Parameters;

/** The argument that picks one of a cluster's topologies. Mix it into a command. */
public final class TopologyName {
  @Parameters(
      arity = "0..1",
      paramLabel = "TOPOLOGY",
      description = "Needed only if there are several.")
  private String name = "";

  /** Empty for the only one. */
  public String name() {
    return name;
  }
}
