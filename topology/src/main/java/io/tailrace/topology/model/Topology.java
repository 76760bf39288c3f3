package io.tailrace.topology.model;

import java.util.List;

/**
 * What a file describes, whichever its format. Components bear the names that they have in plans.
 *
 * @param name for a Flume file, that of its first agent
 */
public record Topology(String name, Format format, List<Node> nodes) {
  public static final int MOST_NODES = 10_000;

  /** The language that the file is written in. */
  public enum Format {
    YAML,
    FLUME
  }

  public Topology {
    nodes = List.copyOf(nodes);
  }
}
