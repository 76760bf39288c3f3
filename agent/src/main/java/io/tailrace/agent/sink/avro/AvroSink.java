package io.tailrace.agent.sink.avro;

import io.tailrace.agent.avro.AvroInput;
import io.tailrace.agent.avro.AvroOutput;
import io.tailrace.agent.avro.Call;
import io.tailrace.agent.avro.FlumeWrapping;
import io.tailrace.agent.avro.Handshake;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.KnownFailure;
import io.tailrace.agent.net.Connection;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.sink.Ledger;
import io.tailrace.agent.sink.RefusedException;
import io.tailrace.agent.sink.Sink;
import io.tailrace.agent.sink.SinkContext;
import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.proto.plan.Peer;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.setting.Settings;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Objects;
import java.util.Optional;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** One connection to an avro source, Tailrace's or Flume's. */
public final class AvroSink implements Sink {
  /** Pings show both ends whether an idle connection is still alive. */
  private static final long PING_MILLIS = 10_000;

  private static final String REJECTED =
      "it does not accept this agent's certificate, which may have expired; check both clocks, or join this host again";

  private final SinkContext context;
  private final Ledger ledger;
  private final String address;
  private final long connectTimeoutMillis;
  private final long requestTimeoutMillis;
  private final Connection connection;
  private final Calls calls;
  private @Nullable Hop hop;
  private String receiver = "";

  /** Connects, which blocks, and starts the handshake. */
  public AvroSink(SinkContext context, Ledger ledger, Network network) throws IOException {
    this.context = context;
    this.ledger = ledger;
    Settings settings = context.settings();
    String host = settings.get(AvroSinkType.HOST);
    int port = settings.get(AvroSinkType.REMOTE_PORT);
    address = host + ":" + port;
    connectTimeoutMillis = settings.get(AvroSinkType.CONNECT_TIMEOUT).toMillis();
    requestTimeoutMillis = settings.get(AvroSinkType.REQUEST_TIMEOUT).toMillis();
    ByteBuffer greeting = Handshake.greeting();
    connection =
        context.peer().isPresent()
            ? network.connect(host, port, identityOfPeer(), connectTimeoutMillis, context.wake())
            : network.connect(
                host, port, FlumeWrapping.ofSink(settings), connectTimeoutMillis, context.wake());
    calls =
        new Calls(
            connection,
            context.clock(),
            context.health().watch(Cause.STALLED, "has had no reply from " + address));
    calls.send(this::greeted, greeting);
  }

  @Override
  public boolean isConnected() {
    return hop != null;
  }

  @Override
  public boolean hasRoom() {
    // What the socket cannot take yet waits in the journal, and not on the heap.
    return hop().hasRoom() && connection.isWritable();
  }

  @Override
  public Optional<String> receiver() {
    return receiver.isEmpty() ? Optional.empty() : Optional.of(receiver);
  }

  @Override
  public void forget(String stream) throws IOException {
    hop().forget(stream);
  }

  @Override
  public void write(Delivery delivery) throws IOException {
    hop().write(delivery);
  }

  @Override
  public long poll() throws IOException {
    long timeoutMillis = hop == null ? connectTimeoutMillis : requestTimeoutMillis;
    try {
      calls.receive(timeoutMillis);
    } catch (RefusedException e) {
      throw new RefusedException(address + " refuses events: " + e.getMessage());
    } catch (IOException e) {
      // In TLS 1.3 a client's handshake ends before the server has judged its certificate.
      boolean rejected = hop == null && e instanceof SSLException && context.peer().isPresent();
      Cause kind = e instanceof EOFException ? Cause.UNREACHABLE : Causes.kindOf(e);
      throw new KnownFailure(
          rejected ? Cause.CERTIFICATE : kind,
          "cannot send to " + address + ": " + (rejected ? REJECTED : Causes.of(e)),
          e);
    }
    long pingMillis = Math.min(PING_MILLIS, requestTimeoutMillis);
    if (calls.count() == 0 && !receiver.isEmpty() && calls.quietMillis() >= pingMillis) {
      calls.send(reply -> {}, AvroOutput.encode(out -> Call.writeStart(out, "")));
    }
    if (calls.count() > 0) {
      return timeoutMillis - calls.quietMillis();
    }
    return receiver.isEmpty() ? Long.MAX_VALUE : pingMillis - calls.quietMillis();
  }

  @Override
  public void close() {
    connection.close();
  }

  private Optional<String> identityOfPeer() throws IOException {
    Optional<Peer> peer = context.peer();
    if (peer.isPresent() && peer.get().getIdentity().isEmpty()) {
      throw new IOException(
          "waits for agent %s, which has not joined the cluster; 'ctl token create' prints how"
              .formatted(peer.get().getAgent()));
    }
    return peer.map(Peer::getIdentity);
  }

  private void greeted(ByteBuffer reply) throws IOException {
    receiver = Handshake.readReply(new AvroInput(reply));
    int batchSize = context.settings().get(AvroSinkType.BATCH_SIZE);
    hop =
        receiver.isEmpty()
            ? new FlumeHop(calls, ledger, context.clock(), batchSize)
            : new TailraceHop(calls, ledger);
  }

  private Hop hop() {
    return Objects.requireNonNull(hop, "not connected");
  }
}
