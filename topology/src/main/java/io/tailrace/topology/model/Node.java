package io.tailrace.topology.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the agent of this name runs.
 *
 * @param address where other nodes reach it, if the file says so
 * @param journalLimit in bytes, for each source
 */
public record Node(
    String name,
    @Nullable String address,
    long journalLimit,
    List<Source> sources,
    List<Channel> channels) {
  public static final long DEFAULT_JOURNAL_LIMIT = 4L << 30;
  public static final long LEAST_JOURNAL_LIMIT = 1L << 20;

  public Node {
    sources = List.copyOf(sources);
    channels = List.copyOf(channels);
  }
}
