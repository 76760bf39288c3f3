package io.tailrace.topology.setting;

/** What a plain number means in a Flume file, where values have no units. */
public enum FlumeUnit {
  NONE,
  MILLISECONDS,
  SECONDS
}
