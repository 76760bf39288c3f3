package io.tailrace.agent.source.avro;

import io.tailrace.agent.avro.AvroInput;
import io.tailrace.agent.avro.AvroOutput;
import io.tailrace.agent.avro.Call;
import io.tailrace.agent.avro.FlumeEvents;
import io.tailrace.agent.avro.Handshake;
import io.tailrace.agent.avro.Reply;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.Metric;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.net.Connection;
import io.tailrace.agent.net.Frame;
import io.tailrace.agent.net.Framing;
import io.tailrace.agent.net.Listener;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.source.Intake;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.topology.component.AvroSourceType;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes events over Avro RPC: from Tailrace senders exactly once, from Flume's as they come. */
public final class AvroSource implements Source {
  /** Tailrace senders ping when idle, so silence means that the connection is dead. */
  static final long SILENCE_MILLIS = 60_000;

  /** How long senders just wait for room, before they are told to try elsewhere. */
  private static final long PATIENCE_MILLIS = 3_000;

  private static final long HOUSEKEEPING_MILLIS = 1_000;
  private static final long COMPLAINT_MILLIS = 60_000;
  private static final int FRAMES_PER_POLL = 1_024;
  private static final String COMPLAINT = "bad client";

  private final SourceContext context;
  private final Listener listener;
  private final Intake intake;
  private final Streams streams;
  private final FlumeEvents flumeEvents = new FlumeEvents();
  private final List<Sender> senders = new ArrayList<>();
  private long connections;
  private int nextToRead;
  private long hadRoomAt;
  private long complainedAt;
  private boolean owesTailrace;

  public AvroSource(SourceContext context, Network network) throws IOException {
    this.context = context;
    streams = new Streams(context.journal());
    listener =
        network.listen(
            context.settings().get(AvroSourceType.BIND),
            context.settings().get(AvroSourceType.LISTEN_PORT),
            Framing.AVRO,
            context.wake());
    intake = new Intake(context);
    hadRoomAt = context.clock().tickMillis();
    complainedAt = hadRoomAt - COMPLAINT_MILLIS;
  }

  @Override
  public long poll() throws IOException {
    long now = context.clock().tickMillis();
    for (Connection next = listener.accept(); next != null; next = listener.accept()) {
      senders.add(new Sender(next, ++connections, now));
    }
    if (context.journal().hasRoom()) {
      hadRoomAt = now;
    }
    owesTailrace = false;
    boolean more = readCalls(now);
    long pause = intake.settle(owesTailrace);
    senders.forEach(Sender::sendReplies);
    senders.removeIf(Sender::isDismissed);
    streams.prune(senders.isEmpty() ? Long.MAX_VALUE : senders.get(0).number());
    context.health().set(Metric.CONNECTIONS, senders.size());
    if (now - complainedAt > COMPLAINT_MILLIS) {
      context.health().clear(COMPLAINT);
    }
    return more ? 0 : Math.min(pause, HOUSEKEEPING_MILLIS);
  }

  /** Acknowledges nothing that was lost, and takes nothing that would follow the hole. */
  @Override
  public void rewind() {
    senders.forEach(sender -> sender.connection().close());
    senders.clear();
    intake.rewind();
  }

  @Override
  public void close() {
    listener.close();
    senders.forEach(sender -> sender.connection().close());
    intake.close();
  }

  /** Reads one call from each sender in turn; returns whether more may be waiting. */
  private boolean readCalls(long now) throws IOException {
    long bytes = 0;
    int frames = 0;
    for (int silent = 0; silent < senders.size(); nextToRead++) {
      if (!context.journal().hasRoom() && now - hadRoomAt < PATIENCE_MILLIS) {
        return false;
      }
      if (bytes >= Intake.GROUP_BYTES || frames >= FRAMES_PER_POLL) {
        return true;
      }
      nextToRead %= senders.size();
      int read = readCall(senders.get(nextToRead), now);
      silent = read > 0 ? 0 : silent + 1;
      frames += read > 0 ? 1 : 0;
      bytes += read;
    }
    return false;
  }

  /** Returns the size of the call, or zero if there was none. */
  private int readCall(Sender sender, long now) throws JournalException {
    Optional<Frame> frame = receive(sender, now);
    try {
      if (frame.isPresent()) {
        answer(sender, frame.get());
      }
    } catch (JournalException e) {
      throw e;
    } catch (IOException e) {
      turnAway(sender, Causes.of(e), now);
    }
    return frame.map(read -> read.payload().remaining()).orElse(0);
  }

  private Optional<Frame> receive(Sender sender, long now) {
    if (sender.isDismissed()) {
      return Optional.empty();
    }
    try {
      // A client that does not read its replies must not make them pile up.
      Frame frame = sender.connection().isWritable() ? sender.connection().receive() : null;
      if (frame != null) {
        sender.heard(now);
      } else if (sender.kind() == Sender.Kind.TAILRACE && now - sender.heardAt() > SILENCE_MILLIS) {
        sender.dismiss();
      }
      return Optional.ofNullable(frame);
    } catch (ProtocolException e) {
      turnAway(sender, Causes.of(e), now);
    } catch (IOException closed) {
      sender.dismiss();
    }
    return Optional.empty();
  }

  private void answer(Sender sender, Frame frame) throws IOException {
    AvroInput in = new AvroInput(frame.payload());
    Handshake.Request handshake =
        sender.kind() == Sender.Kind.UNKNOWN ? Handshake.readRequest(in) : null;
    if (handshake != null && handshake.match() != Handshake.Match.NONE) {
      sender.identify(handshake.fromTailrace() ? Sender.Kind.TAILRACE : Sender.Kind.FLUME);
    }
    Optional<Reply> reply =
        sender.kind() == Sender.Kind.UNKNOWN
            ? Optional.empty()
            : run(sender, Call.read(in, flumeEvents, context.clock().epochMillis()));
    sender.owe(
        frame.serial(),
        AvroOutput.encode(
            out -> {
              if (handshake != null) {
                Handshake.writeReply(out, handshake, context.journal().id());
              }
              if (reply.isPresent()) {
                reply.get().write(out);
              }
            }));
  }

  private Optional<Reply> run(Sender sender, Call call) throws IOException {
    if (call instanceof Call.Append append) {
      return Optional.of(append(sender, append.delivery()));
    }
    if (call instanceof Call.Forget forget) {
      owesTailrace |= streams.forget(forget.stream(), connections);
      return Optional.of(new Reply.Ok());
    }
    if (call instanceof Call.FlumeAppend flume) {
      if (!context.journal().hasRoom()) {
        return Optional.of(new Reply.Failed());
      }
      for (Batch batch : flume.batches()) {
        intake.append(batch);
      }
      return Optional.of(new Reply.Ok());
    }
    return Optional.empty();
  }

  private Reply append(Sender sender, Delivery delivery) throws JournalException {
    // A repeat too is acknowledged only after the sync: its original may be in this very group.
    owesTailrace = true;
    if (streams.isFenced(delivery.stream(), sender.number())) {
      sender.dismiss();
      return new Reply.Refused("this connection is stale");
    }
    if (streams.isRepeat(delivery)) {
      context.health().add(Metric.REPEATS_DROPPED, delivery.batch().events());
      return new Reply.Ok();
    }
    if (!context.journal().hasRoom()) {
      sender.dismiss();
      return new Reply.Refused("its journal has no room");
    }
    streams.append(delivery);
    return new Reply.Ok();
  }

  private void turnAway(Sender sender, String cause, long now) {
    sender.dismiss();
    context.health().add(Metric.CONNECTIONS_REFUSED, 1);
    if (now - complainedAt >= COMPLAINT_MILLIS) {
      complainedAt = now;
      String peer = sender.connection().peer();
      context.health().notice(COMPLAINT, "closed a connection from " + peer + ": " + cause);
    }
  }
}
