package io.tailrace.agent.testing;

import java.io.IOException;
import java.io.InputStream;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;

/** Stands between a sender and a receiver, and mistreats the connections that are open. */
public final class Proxy implements AutoCloseable {
  private static final class Link {
    final Socket client;
    final Socket server;
    volatile boolean passesCalls = true;
    volatile boolean passesReplies = true;

    Link(Socket client, Socket server) {
      this.client = client;
      this.server = server;
    }

    void close() throws IOException {
      try (client;
          server) {
        passesCalls = false;
      }
    }
  }

  private final int targetPort;
  private final ServerSocket listener = Loopback.listen(Loopback.freePort());
  private final List<Link> links = new ArrayList<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private boolean down;

  Proxy(int targetPort) throws IOException {
    this.targetPort = targetPort;
    listener.setSoTimeout(0);
    threads.submit(this::accept);
  }

  public int port() {
    return listener.getLocalPort();
  }

  /** The open connections pass nothing more, not even their end. New ones work. */
  public synchronized void stall() {
    loseReplies();
    links.forEach(link -> link.passesCalls = false);
  }

  /** The open connections pass only what the sender sends. New ones work. */
  public synchronized void loseReplies() {
    links.forEach(link -> link.passesReplies = false);
  }

  /** Closes the open connections, and every new one until {@link #restore}. */
  public synchronized void cut() throws IOException {
    down = true;
    for (Link link : links) {
      link.close();
    }
    links.clear();
  }

  public synchronized void restore() {
    down = false;
  }

  @Override
  public void close() throws IOException {
    listener.close();
    cut();
    threads.shutdown();
  }

  private Void accept() throws IOException {
    while (true) {
      join(listener.accept());
    }
  }

  private synchronized void join(Socket client) throws IOException {
    if (down) {
      client.close();
      return;
    }
    try {
      Link link = new Link(client, new Socket(Loopback.HOST, targetPort));
      links.add(link);
      threads.submit(() -> pump(link, link.client, link.server, () -> link.passesCalls));
      threads.submit(() -> pump(link, link.server, link.client, () -> link.passesReplies));
    } catch (IOException receiverIsAway) {
      client.close();
    }
  }

  private static Void pump(Link link, Socket from, Socket to, BooleanSupplier passes)
      throws IOException {
    byte[] bytes = new byte[64 << 10];
    try {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int length = in.read(bytes); length >= 0; length = in.read(bytes)) {
        if (passes.getAsBoolean()) {
          to.getOutputStream().write(bytes, 0, length);
        }
      }
      return null;
    } finally {
      if (passes.getAsBoolean()) {
        link.close();
      }
    }
  }
}
