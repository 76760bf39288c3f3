package io.tailrace.topology.flume;

import io.tailrace.topology.Reading;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One agent of a Flume configuration, as its host reads it.
 *
 * @param values its keys in full, with every {@code ${...}} filled in
 * @param secretKeys those of them whose values came from a secret place
 * @param secrets the text that no message may show
 */
public record FlumeAgent(
    Reading reading, Map<String, String> values, Set<String> secretKeys, Set<String> secrets) {

  /** A file or a ZooKeeper node. */
  public record Text(String name, String content) {}

  /** The names in one of the agent's lists, such as {@code a1.sinks}. */
  public List<String> list(String key) {
    return Keys.wordsIn(values.getOrDefault(key, ""));
  }
}
