package io.tailrace.agent.source.tcp;

import io.tailrace.agent.audit.Timeline;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.net.Connection;
import io.tailrace.agent.net.Frame;
import io.tailrace.agent.net.Framing;
import io.tailrace.agent.net.Listener;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.net.Refusal;
import io.tailrace.agent.net.Service;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.source.Arrivals;
import io.tailrace.agent.source.Refusals;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.topology.component.NetcatSourceType;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Serves a protocol on TCP ports: reads clients in turn, stores their events, and then answers. */
public final class TcpSource implements Source {
  /** For the unfinished messages of all clients together. */
  public static final long MOST_UNFINISHED_BYTES = 32L << 20;

  /** Ends a turn in which clients send much and make no events. */
  private static final int MOST_CHUNKS_A_TURN = 4_096;

  /** Enough for all that the network holds for one source. */
  private static final int TURNS_AT_A_STOP = 64;

  private static final class Session {
    final Connection connection;
    final Client client;
    boolean ended;

    Session(Connection connection, Client client) {
      this.connection = connection;
      this.client = client;
    }
  }

  private final SourceContext context;
  private final Protocol protocol;
  private final Refusals refusals;
  private final Arrivals arrivals;
  private final Map<Integer, Listener> listeners = new LinkedHashMap<>();
  private final List<Session> sessions = new ArrayList<>();
  private int nextToRead;
  private long unfinishedBytes;

  /** Whether the last poll left nothing in any client's socket. */
  private boolean drained;

  public TcpSource(
      SourceContext context,
      Network network,
      HostPolicy policy,
      List<Integer> ports,
      Protocol protocol)
      throws IOException {
    this.context = context;
    this.protocol = protocol;
    refusals = new Refusals(context);
    arrivals = new Arrivals(context);
    String bind = context.settings().get(NetcatSourceType.BIND);
    Service service =
        new Service(
            Framing.NONE,
            protocol.idle(),
            Optional.empty(),
            ServerTls.of(context.settings(), policy),
            List.of(),
            refusals::add,
            context.wake());
    try {
      for (int port : ports) {
        listeners.put(port, network.listen(bind, port, service));
      }
    } catch (IOException e) {
      listeners.values().forEach(Listener::close);
      throw e;
    }
  }

  /** For a source with the one setting {@code port}. */
  public static TcpSource onPort(
      SourceContext context, Network network, HostPolicy policy, Protocol protocol)
      throws IOException {
    int port = context.settings().get(NetcatSourceType.LISTEN_PORT);
    return new TcpSource(context, network, policy, List.of(port), protocol);
  }

  @Override
  public long poll() throws IOException {
    accept();
    boolean mayRead = context.journal().hasRoom() || protocol.refusesWhenFull();
    drained = sessions.isEmpty() && arrivals.isEmpty();
    boolean more = arrivals.isEmpty() ? mayRead && readTurn() : context.journal().hasRoom();
    long pause = arrivals.store();
    if (arrivals.isEmpty()) {
      sessions.removeIf(this::replyAndEnd);
    }
    context.health().set(Metric.CONNECTIONS, sessions.size());
    return more ? 0 : Math.min(pause, refusals.expire());
  }

  @Override
  public long caughtUpTo(long polledAt) {
    // Without replies, a client takes what it has sent for delivered, so its socket counts too.
    boolean caughtUp = protocol.acknowledges() || (drained && arrivals.isEmpty());
    return caughtUp ? polledAt : Timeline.NEVER;
  }

  /** The batch that failed is still here, and its replies are still owed. */
  @Override
  public void rewind() {
    arrivals.rewind();
  }

  @Override
  public void close() {
    if (!protocol.acknowledges()) {
      storeTheRest();
    }
    listeners.values().forEach(Listener::close);
    refusals.close();
    sessions.forEach(session -> session.connection.close());
    arrivals.close();
  }

  private void storeTheRest() {
    accept();
    int turns = 0;
    while (turns < TURNS_AT_A_STOP && readTurn()) {
      turns++;
    }
    sessions.stream().filter(session -> !session.ended).forEach(session -> session.client.end());
    arrivals.storeOrReport();
  }

  private void accept() {
    listeners.forEach(
        (port, listener) -> {
          for (Connection next = listener.accept(); next != null; next = listener.accept()) {
            sessions.add(new Session(next, protocol.greet(next, port, arrivals)));
          }
        });
  }

  /** Reads until a batch is full. Returns whether any client had sent something. */
  private boolean readTurn() {
    arrivals.noteTime();
    long sealedBefore = arrivals.sealedBytes();
    int chunks = 0;
    int silent = 0;
    while (silent < sessions.size()
        && chunks < MOST_CHUNKS_A_TURN
        && arrivals.sealedBytes() == sealedBefore) {
      nextToRead %= sessions.size();
      Session session = sessions.get(nextToRead++);
      unfinishedBytes -= session.client.unfinishedBytes();
      boolean heard = read(session);
      unfinishedBytes += session.client.unfinishedBytes();
      silent = heard ? 0 : silent + 1;
      chunks += heard ? 1 : 0;
      while (unfinishedBytes > MOST_UNFINISHED_BYTES) {
        shedLongest();
      }
      // Where an answer costs a sync, clients do better to share it.
      if (context.replyBeforeSync() && session.client.isWorthAnswering()) {
        break;
      }
    }
    drained |= silent >= sessions.size();
    return chunks > 0;
  }

  private void shedLongest() {
    Client longest =
        Collections.max(sessions, Comparator.comparingInt(each -> each.client.unfinishedBytes()))
            .client;
    unfinishedBytes -= longest.unfinishedBytes();
    longest.shed();
    unfinishedBytes += longest.unfinishedBytes();
  }

  private boolean read(Session session) {
    if (session.ended || !session.client.wantsInput()) {
      return false;
    }
    try {
      Frame chunk = session.connection.receive();
      if (chunk != null) {
        session.client.read(chunk.payload());
      }
      return chunk != null;
    } catch (IOException closed) {
      if (closed instanceof ProtocolException) {
        refusals.add(
            new Refusal(session.connection.peer(), Refusal.Kind.MISBEHAVING, Causes.of(closed)));
      }
      session.ended = true;
      session.client.end();
      return false;
    }
  }

  private boolean replyAndEnd(Session session) {
    boolean done = session.client.reply() && (session.ended || session.client.isDone());
    if (done) {
      session.connection.close();
    }
    return done;
  }
}
