package io.tailrace.agent.testing;

import static io.tailrace.agent.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThatCode;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;

/** Ports and sockets on this machine. */
public final class Loopback {
  public static final String HOST = "127.0.0.1";
  public static final String IPV6_HOST = "::1";

  /**
   * Below the range of outgoing connections, and apart from those of the other JVM that runs tests.
   */
  private static final AtomicInteger NEXT =
      new AtomicInteger(
          20_000
              + 4_000 * Integer.getInteger("tailrace.fork", 0)
              + ThreadLocalRandom.current().nextInt(2_000));

  private Loopback() {}

  /** A port that is free now, and that no earlier call returned. */
  public static int freePort() {
    while (true) {
      try (ServerSocket probe = listen(NEXT.getAndIncrement())) {
        return probe.getLocalPort();
      } catch (BindException taken) {
        // Try the next one.
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public static boolean hasIpv6() throws IOException {
    return NetworkInterface.getByInetAddress(InetAddress.getByName(IPV6_HOST)) != null;
  }

  public static ServerSocket listen(int port) throws IOException {
    ServerSocket server = new ServerSocket(port, 0, InetAddress.getByName(HOST));
    server.setSoTimeout((int) Waiting.DEADLINE.toMillis());
    return server;
  }

  /** Connects as soon as something listens. Reads fail rather than hang. */
  public static Socket connect(int port) {
    List<Socket> made = new ArrayList<>();
    eventually(() -> assertThatCode(() -> made.add(open(port))).doesNotThrowAnyException());
    return made.get(0);
  }

  private static Socket open(int port) throws IOException {
    Socket socket = new Socket(HOST, port);
    socket.setSoTimeout((int) Waiting.DEADLINE.toMillis());
    socket.setTcpNoDelay(true);
    return socket;
  }
}
