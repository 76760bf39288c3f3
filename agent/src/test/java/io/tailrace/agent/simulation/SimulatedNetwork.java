package io.tailrace.agent.simulation;

import io.tailrace.agent.net.Connection;
import io.tailrace.agent.net.Frame;
import io.tailrace.agent.net.Listener;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.net.Service;
import io.tailrace.agent.net.Wrapping;
import io.tailrace.agent.simulation.Process.Call;
import io.tailrace.cluster.identity.Member;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Connections that delay, stall and break, and may deliver long after their sender is gone. */
final class SimulatedNetwork {
  private static final Frame END = new Frame(0, ByteBuffer.allocate(0));

  private record Packet(Frame frame, long arrival) {}

  private final World world;
  private final Map<String, Port> ports = new HashMap<>();
  private final Map<String, String> aliases = new HashMap<>();
  private final Map<String, Long> unreachableUntil = new HashMap<>();
  private final List<End> ends = new ArrayList<>();
  private boolean forwardingOldPorts;

  SimulatedNetwork(World world) {
    this.world = world;
  }

  Network of(Process process, String machine) {
    return new Network() {
      @Override
      public Connection connect(
          String host, int port, Wrapping wrapping, long timeoutMillis, Runnable wake)
          throws IOException {
        return connect(host, port, Optional.empty(), timeoutMillis, wake);
      }

      @Override
      public Listener listen(String host, int number, Service service) throws IOException {
        process.call(Call.ANY);
        Port port = new Port(process, machine + ":" + number, service.wake());
        if (ports.putIfAbsent(port.address, port) != null) {
          throw new IOException("Address already in use");
        }
        process.atDeath(port::close);
        return port;
      }

      @Override
      public void tryPort(String host, int number) throws IOException {
        process.call(Call.ANY);
        if (ports.containsKey(machine + ":" + number)) {
          throw new IOException("Address already in use");
        }
      }

      @Override
      public Connection connect(
          String host, int number, Optional<String> identity, long timeoutMillis, Runnable wake)
          throws IOException {
        process.call(Call.ANY);
        Port port = route(aliases.getOrDefault(host, host), number);
        End client = new End(process, wake);
        End server = new End(port.process, port.wake);
        client.peer = server;
        server.peer = client;
        port.waiting.add(server);
        port.wake.run();
        return client;
      }
    };
  }

  /** Resets a connection; what was on its way is lost from some point on. */
  void cut() {
    if (!ends.isEmpty()) {
      End end = world.pick(ends);
      end.breakOff();
      end.peer.breakOff();
    }
  }

  /** One direction of a connection passes nothing for a while, not even a close. */
  void stall(long millis) {
    if (!ends.isEmpty()) {
      world.pick(ends).stall(millis);
    }
  }

  /** New connections to a machine fail, and what it is sent arrives late. */
  void isolate(String machine, long millis) {
    unreachableUntil.put(machine, world.tickMillis() + millis);
    ends.stream()
        .filter(
            end ->
                ports.values().stream()
                    .anyMatch(
                        port ->
                            port.process == end.process && port.address.startsWith(machine + ":")))
        .forEach(end -> end.stall(millis));
  }

  /** A name leads to another machine for a while. */
  void misdirect(String name, String machine, long millis) {
    aliases.put(name, machine);
    world.after(millis, null, () -> aliases.remove(name));
  }

  /** From now on an old port leads to the new one, for channels that drain with old settings. */
  void heal() {
    aliases.clear();
    unreachableUntil.clear();
    forwardingOldPorts = true;
    // Connections that a name once misdirected would otherwise last for good.
    List.copyOf(ends).stream()
        .filter(end -> !end.isStalled() && !end.peer.isStalled())
        .forEach(End::breakOff);
  }

  private Port route(String machine, int number) throws IOException {
    Port port = ports.get(machine + ":" + number);
    if (port == null && forwardingOldPorts) {
      port = ports.get(machine + ":" + Fleet.otherPort(number));
    }
    if (port == null || world.tickMillis() < unreachableUntil.getOrDefault(machine, 0L)) {
      throw new IOException("cannot connect to " + machine + ":" + number);
    }
    return port;
  }

  private final class Port implements Listener {
    private final Process process;
    private final String address;
    private final Runnable wake;
    private final Deque<End> waiting = new ArrayDeque<>();

    Port(Process process, String address, Runnable wake) {
      this.process = process;
      this.address = address;
      this.wake = wake;
    }

    @Override
    public Connection accept() {
      return waiting.poll();
    }

    @Override
    public void close() {
      ports.remove(address, this);
      waiting.forEach(End::close);
    }
  }

  private final class End implements Connection {
    private final Process process;
    private final Runnable wake;
    private final Deque<Packet> incoming = new ArrayDeque<>();
    private End peer;
    private long stalledUntil;
    private boolean closed;

    End(Process process, Runnable wake) {
      this.process = process;
      this.wake = wake;
      ends.add(this);
      process.atDeath(this::close);
    }

    @Override
    public String peer() {
      return "peer";
    }

    @Override
    public Optional<Member> member() {
      return Optional.empty();
    }

    @Override
    public Frame receive() throws IOException {
      Packet next = incoming.peek();
      if (next == null || world.tickMillis() < Math.max(next.arrival(), stalledUntil)) {
        return null;
      }
      if (next.frame() == END) {
        throw new EOFException("the connection was closed");
      }
      return incoming.remove().frame();
    }

    @Override
    public void send(int serial, ByteBuffer... parts) {
      process.call(Call.ANY);
      ByteBuffer payload =
          ByteBuffer.allocate(Arrays.stream(parts).mapToInt(ByteBuffer::remaining).sum());
      Arrays.stream(parts).forEach(part -> payload.put(part.duplicate()));
      peer.expect(new Frame(serial, payload.flip()));
    }

    @Override
    public boolean isWritable() {
      return true;
    }

    @Override
    public void close() {
      if (!closed) {
        closed = true;
        ends.remove(this);
        peer.expect(END);
      }
    }

    private void expect(Frame frame) {
      long delay = world.duration(40);
      incoming.add(new Packet(frame, world.tickMillis() + delay));
      world.after(delay, null, wake);
    }

    private void breakOff() {
      for (int lost = world.random.nextInt(incoming.size() + 1); lost > 0; lost--) {
        incoming.removeLast();
      }
      expect(END);
    }

    private void stall(long millis) {
      stalledUntil = world.tickMillis() + millis;
      world.after(millis, null, wake);
    }

    private boolean isStalled() {
      return world.tickMillis() < stalledUntil;
    }
  }
}
