package io.tailrace.e2e.rig;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ThreadLocalRandom;

/** Ports on loopback. */
public final class Ports {
  /**
   * Below the range of outgoing connections, so none of them takes a port while its owner is down.
   */
  private static int next = ThreadLocalRandom.current().nextInt(10_000, 19_000);

  private Ports() {}

  public static synchronized int free() {
    while (true) {
      try (ServerSocket probe = listen(next++)) {
        return probe.getLocalPort();
      } catch (IOException taken) {
        // Try the next one.
      }
    }
  }

  public static ServerSocket listen(int port) throws IOException {
    return new ServerSocket(port, 50, InetAddress.getLoopbackAddress());
  }

  public static Socket connect(int port) throws IOException {
    return new Socket(InetAddress.getLoopbackAddress(), port);
  }

  public static boolean listening(int port) {
    try (Socket probe = connect(port)) {
      return probe.isConnected();
    } catch (IOException refused) {
      return false;
    }
  }

  public static void awaitListening(int port) {
    Patience.await("a listener on port " + port).until(() -> listening(port));
  }
}
