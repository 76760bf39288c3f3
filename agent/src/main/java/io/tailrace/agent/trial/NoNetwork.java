package io.tailrace.agent.trial;

import io.tailrace.agent.net.Connection;
import io.tailrace.agent.net.Listener;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.net.Service;
import io.tailrace.agent.net.Wrapping;
import java.io.IOException;
import java.util.Optional;

/** The network of a trial. */
final class NoNetwork implements Network {
  private static final String REFUSAL = "a trial uses no network";

  @Override
  public Listener listen(String host, int port, Service service) throws IOException {
    throw new IOException(REFUSAL);
  }

  @Override
  public void tryPort(String host, int port) throws IOException {
    throw new IOException(REFUSAL);
  }

  @Override
  public Connection connect(
      String host, int port, Optional<String> identity, long timeoutMillis, Runnable wake)
      throws IOException {
    throw new IOException(REFUSAL);
  }

  @Override
  public Connection connect(
      String host, int port, Wrapping wrapping, long timeoutMillis, Runnable wake)
      throws IOException {
    throw new IOException(REFUSAL);
  }
}
