package io.tailrace.agent.net;

import org.jspecify.annotations.Nullable;

/** A bound port. */
public interface Listener extends AutoCloseable {
  /** A new connection, or null; never blocks. */
  @Nullable Connection accept();

  /** Frees the port before it returns. Connections that were handed out stay open. */
  @Override
  void close();
}
