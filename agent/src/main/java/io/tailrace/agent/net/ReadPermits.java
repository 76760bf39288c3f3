package io.tailrace.agent.net;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Lets only a few of a listener's connections buffer frames at once, so that memory does not grow
 * with the number of senders. The rest wait in their sockets. Event loop only.
 */
final class ReadPermits {
  private static final int PERMITS = 8;

  /** How much the peers whose permits were revoked may hold between them. */
  private static final long MOST_PARKED_BYTES = 64L << 20;

  private final Set<NettyConnection> holders = new LinkedHashSet<>();
  private final Set<NettyConnection> waiting = new LinkedHashSet<>();
  private boolean granting;

  /** If false, the connection is resumed when its turn comes. */
  boolean acquire(NettyConnection connection) {
    if (!holders.contains(connection)) {
      if (holders.size() >= PERMITS) {
        waiting.add(connection);
        return false;
      }
      grant(connection);
    }
    return true;
  }

  /** Whether it holds a permit that another waits for. */
  boolean shouldYield(NettyConnection connection) {
    return !waiting.isEmpty() && holders.contains(connection);
  }

  void release(NettyConnection connection) {
    waiting.remove(connection);
    holders.remove(connection);
    // One that is resumed may release at once, and a long queue must not become a deep stack.
    if (granting) {
      return;
    }
    granting = true;
    try {
      while (holders.size() < PERMITS && !waiting.isEmpty()) {
        NettyConnection next = waiting.iterator().next();
        grant(next);
        next.resume();
      }
    } finally {
      granting = false;
    }
  }

  /** Called now and then, so that slow or silent peers cannot keep the others waiting. */
  void revokeFromSlowHolders(Collection<NettyConnection> all) {
    long parkedBytes =
        all.stream()
            .filter(each -> !holders.contains(each))
            .mapToLong(NettyConnection::heldBytes)
            .sum();
    for (NettyConnection holder : List.copyOf(holders)) {
      if (parkedBytes < MOST_PARKED_BYTES && shouldYield(holder) && holder.isSlow()) {
        parkedBytes += holder.heldBytes();
        release(holder);
      }
    }
  }

  private void grant(NettyConnection connection) {
    waiting.remove(connection);
    holders.add(connection);
    connection.startTurn();
  }
}
