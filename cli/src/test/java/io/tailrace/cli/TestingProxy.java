package io.tailrace.cli;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A TCP relay on loopback that a test can cut and heal. */
final class TestingProxy implements AutoCloseable {
  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final List<Socket> sockets = new ArrayList<>();
  private final int targetPort;
  private boolean cut;

  TestingProxy(String target) throws IOException {
    targetPort = HostAndPort.fromString(target).getPort();
    threads.submit(
        () -> {
          while (true) {
            relay(listener.accept());
          }
        });
  }

  String address() {
    return "127.0.0.1:" + listener.getLocalPort();
  }

  synchronized void cut() throws IOException {
    cut = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }

  synchronized void heal() {
    cut = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    threads.shutdown();
  }

  private synchronized void relay(Socket client) throws IOException {
    if (cut) {
      client.close();
      return;
    }
    Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort);
    sockets.addAll(List.of(client, server));
    threads.submit(() -> copy(client, server));
    threads.submit(() -> copy(server, client));
  }

  private static long copy(Socket from, Socket to) throws IOException {
    try (from;
        to) {
      return from.getInputStream().transferTo(to.getOutputStream());
    }
  }
}
