package io.tailrace.controller.markers;

import io.tailrace.cluster.Loop;
import io.tailrace.controller.Parts;
import io.tailrace.proto.cluster.TopologyState;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a {@link Keeper}, on a thread of its own, for each topology that has markers. */
public final class Keepers implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Keepers.class);
  private static final Duration TICK = Duration.ofMillis(500);

  private record Running(Keeper keeper, Loop loop) {}

  private final Parts parts;
  private final Loop loop = new Loop("markers", this::step);
  private final Map<String, Integer> seenRevisions = new HashMap<>();
  private final Map<String, Running> running = new ConcurrentHashMap<>();
  private boolean closed;

  private Keepers(Parts parts) {
    this.parts = parts;
  }

  public static Keepers start(Parts parts) {
    Keepers keepers = new Keepers(parts);
    keepers.loop.start(TICK);
    return keepers;
  }

  /** Why a topology's markers are overdue. */
  public List<String> notices(String topology) {
    Running found = running.get(topology);
    return found == null ? List.of() : found.keeper().notices();
  }

  @Override
  public synchronized void close() {
    closed = true;
    loop.close();
    running.values().forEach(each -> each.loop().close());
  }

  private void step() {
    for (TopologyState state : parts.store().topologies()) {
      String topology = state.getName();
      if (seenRevisions.getOrDefault(topology, 0) != state.getRevision()) {
        try {
          keep(
              topology,
              SharedFolders.hasMarkers(parts.store().blueprint(topology, state.getRevision())));
          seenRevisions.put(topology, state.getRevision());
        } catch (IOException e) {
          LOG.debug("The revision is read again later", e);
        }
      }
    }
  }

  private synchronized void keep(String topology, boolean hasMarkers) {
    if (!hasMarkers) {
      Optional.ofNullable(running.remove(topology)).ifPresent(ended -> ended.loop().close());
    } else if (!closed && !running.containsKey(topology)) {
      Keeper keeper = new Keeper(parts, topology);
      Loop own = new Loop("markers of " + topology, keeper::step);
      running.put(topology, new Running(keeper, own));
      own.start(TICK);
    }
  }
}
