package io.tailrace.agent.net;

import java.io.IOException;

/** TCP, as frames that components poll for. Each {@code wake} is run when there is news. */
public interface Network {
  /** Binds a port. The exception names the address and the cause. */
  Listener listen(String host, int port, Framing framing, Runnable wake) throws IOException;

  /** Resolves the name anew and connects, blocking until that has worked or failed. */
  Connection connect(String host, int port, long timeoutMillis, Runnable wake) throws IOException;
}
