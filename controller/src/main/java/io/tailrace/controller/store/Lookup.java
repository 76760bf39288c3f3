package io.tailrace.controller.store;

import io.tailrace.controller.Refusals;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.cluster.TopologyState;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

/**
 * Finds what a request names, or refuses it. A topology's name may be left out where only one fits.
 */
public final class Lookup {
  private Lookup() {}

  /** Deleted ones included. */
  public static List<String> names(ClusterStore store) {
    return store.topologies().stream().map(TopologyState::getName).toList();
  }

  public static TopologyState topology(ClusterStore store, String name) {
    return preferring(store, name, state -> state.getRevision() != 0);
  }

  /** Without a name, all of them. */
  public static Collection<TopologyState> namedOrAll(ClusterStore store, String name) {
    return name.isEmpty() ? store.topologies() : List.of(topology(store, name));
  }

  /** Without a name, the one whose rollout is under way, if there is just one such. */
  public static TopologyState rollingOut(ClusterStore store, String name) {
    boolean any =
        store.topologies().stream().anyMatch(state -> Records.isActive(state.getRollout()));
    return any
        ? preferring(store, name, state -> Records.isActive(state.getRollout()))
        : topology(store, name);
  }

  /** One that has registered. */
  public static Assignment agent(ClusterStore store, String name) {
    Assignment assignment = store.assignment(name);
    if (!Records.hasRegistered(assignment)) {
      throw Refusals.notFound("agent", name, store.agents());
    }
    return assignment;
  }

  private static TopologyState preferring(
      ClusterStore store, String name, Predicate<TopologyState> likely) {
    List<String> names = names(store);
    if (names.contains(name)) {
      return store.topology(name);
    } else if (!name.isEmpty()) {
      throw Refusals.notFound("topology", name, names);
    }
    List<String> fitting =
        store.topologies().stream().filter(likely).map(TopologyState::getName).toList();
    List<String> choices = fitting.isEmpty() ? names : fitting;
    if (choices.size() != 1) {
      throw Refusals.invalid(
          choices.isEmpty()
              ? "no topology is applied"
              : "name the topology: " + String.join(" or ", choices));
    }
    return store.topology(choices.get(0));
  }
}
