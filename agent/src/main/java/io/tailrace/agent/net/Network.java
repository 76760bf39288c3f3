package io.tailrace.agent.net;

import java.io.IOException;
import java.util.Optional;

/** TCP, as frames that components poll for. */
public interface Network {
  /** Binds a port. The exception names the address and the cause. */
  Listener listen(String host, int port, Service service) throws IOException;

  /** Fails as {@link #listen} would. Clients are refused meanwhile, and not accepted and reset. */
  void tryPort(String host, int port) throws IOException;

  /**
   * Resolves the name anew and connects, blocking until that has worked or failed.
   *
   * @param identity if present, the connection is TLS, to the agent with this identity alone
   * @param wake is run when there is news
   */
  Connection connect(
      String host, int port, Optional<String> identity, long timeoutMillis, Runnable wake)
      throws IOException;

  /** Likewise, to an end outside the cluster, in the way that it expects. */
  Connection connect(String host, int port, Wrapping wrapping, long timeoutMillis, Runnable wake)
      throws IOException;
}
