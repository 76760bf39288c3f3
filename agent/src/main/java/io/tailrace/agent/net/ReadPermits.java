package io.tailrace.agent.net;

import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;

/**
 * Lets only a few of a listener's connections buffer frames at once, so that memory does not grow
 * with the number of senders. The rest wait in their sockets. Event loop only.
 */
final class ReadPermits {
  private static final int PERMITS = 8;

  private final Set<NettyConnection> holders = new LinkedHashSet<>();
  private final Queue<NettyConnection> waiting = new ArrayDeque<>();

  boolean holds(NettyConnection connection) {
    return holders.contains(connection);
  }

  /** If false, the connection is resumed when its turn comes. */
  boolean acquire(NettyConnection connection) {
    if (holders.contains(connection) || (holders.size() < PERMITS && holders.add(connection))) {
      return true;
    }
    if (!waiting.contains(connection)) {
      waiting.add(connection);
    }
    return false;
  }

  void release(NettyConnection connection) {
    waiting.remove(connection);
    holders.remove(connection);
    while (holders.size() < PERMITS && !waiting.isEmpty()) {
      NettyConnection next = waiting.remove();
      holders.add(next);
      next.takeTurn();
    }
  }

  /** Called now and then, so that slow or silent peers cannot keep the others waiting. */
  void revokeFromSlowHolders() {
    for (NettyConnection holder : List.copyOf(holders)) {
      if (!waiting.isEmpty() && holder.isSlow()) {
        release(holder);
      }
    }
  }
}
