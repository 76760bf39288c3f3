package io.tailrace.agent.source.avro;

import io.tailrace.agent.avro.AvroInput;
import io.tailrace.agent.avro.AvroOutput;
import io.tailrace.agent.avro.Call;
import io.tailrace.agent.avro.FlumeEvents;
import io.tailrace.agent.avro.FlumeWrapping;
import io.tailrace.agent.avro.Handshake;
import io.tailrace.agent.avro.Reply;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.net.Connection;
import io.tailrace.agent.net.Frame;
import io.tailrace.agent.net.Framing;
import io.tailrace.agent.net.Guard;
import io.tailrace.agent.net.Listener;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.net.OversizeException;
import io.tailrace.agent.net.Refusal;
import io.tailrace.agent.net.Service;
import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.source.Intake;
import io.tailrace.agent.source.Refusals;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.proto.plan.Senders;
import io.tailrace.topology.component.AvroSourceType;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.net.ProtocolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes events over Avro RPC: from Tailrace senders exactly once, from Flume's as they come. */
public final class AvroSource implements Source {
  /** Tailrace senders ping when idle, so silence means that the connection is dead. */
  static final long SILENCE_MILLIS = 60_000;

  /** Flume's clients do not ping, and connect again when they next have events. */
  private static final Duration IDLE = Duration.ofHours(1);

  /** How long senders just wait for room, before they are told to try elsewhere. */
  private static final long PATIENCE_MILLIS = 3_000;

  private static final long HOUSEKEEPING_MILLIS = 1_000;
  private static final int FRAMES_PER_POLL = 1_024;
  private static final String TOO_MANY_STREAMS =
      "the source is at its limit of %d streams of one sender, or %d of all"
          .formatted(Streams.MOST_OF_A_SENDER, Streams.MOST);

  private final SourceContext context;
  private final Listener listener;
  private final Intake intake;
  private final Streams streams;
  private final Refusals refusals;
  private final Admission admission;
  private final FlumeEvents flumeEvents = new FlumeEvents();
  private final List<Sender> senders = new ArrayList<>();
  private final List<String> outsiders = new ArrayList<>();
  private long connections;
  private int nextToRead;
  private long hadRoomAt;
  private Optional<Senders> permitted;
  private boolean owesTailrace;

  public AvroSource(SourceContext context, Network network) throws IOException {
    this.context = context;
    streams = new Streams(context.journal(), context.clock());
    refusals = new Refusals(context);
    admission = new Admission(context);
    permitted = context.senders().get();
    Optional<Guard> guard = permitted.map(managed -> admission);
    listener =
        network.listen(
            context.settings().get(AvroSourceType.BIND),
            context.settings().get(AvroSourceType.LISTEN_PORT),
            new Service(
                Framing.AVRO,
                IDLE,
                guard,
                FlumeWrapping.ofSource(context.settings()),
                context.settings().get(AvroSourceType.IP_FILTER),
                refusals::add,
                context.wake()));
    intake = new Intake(context);
    hadRoomAt = context.clock().tickMillis();
  }

  @Override
  public long poll() throws IOException {
    long now = context.clock().tickMillis();
    followPlan();
    for (Connection next = listener.accept(); next != null; next = listener.accept()) {
      Sender sender = new Sender(next, ++connections, now);
      senders.add(sender);
      // The list may have changed since its handshake.
      dismissIfUnlisted(sender);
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
    pause = Math.min(pause, refusals.expire());
    return more ? 0 : Math.min(pause, HOUSEKEEPING_MILLIS);
  }

  @Override
  public List<String> takeOutsiders() {
    List<String> taken = List.copyOf(outsiders);
    outsiders.clear();
    return taken;
  }

  /** Acknowledges nothing that was lost, and takes nothing that would follow the hole. */
  @Override
  public void rewind() {
    senders.forEach(sender -> sender.connection().close());
    senders.clear();
    intake.rewind();
    streams.recount();
  }

  @Override
  public void close() {
    listener.close();
    refusals.close();
    senders.forEach(sender -> sender.connection().close());
    intake.close();
  }

  private void followPlan() throws IOException {
    Optional<Senders> planned = context.senders().get();
    if (planned.isPresent() != permitted.isPresent()) {
      throw new IOException("it starts again, to switch TLS on or off");
    }
    if (!planned.equals(permitted)) {
      permitted = planned;
      senders.forEach(this::dismissIfUnlisted);
    }
  }

  private void dismissIfUnlisted(Sender sender) {
    sender
        .connection()
        .member()
        .flatMap(admission::objectionTo)
        .ifPresent(cause -> turnAway(sender, Refusal.Kind.UNWELCOME, cause));
  }

  /** Reads one call from each sender in turn; returns whether more may be waiting. */
  private boolean readCalls(long now) throws IOException {
    long bytes = 0;
    int frames = 0;
    for (int silent = 0; silent < senders.size(); nextToRead++) {
      if (!context.journal().hasRoom() && now - hadRoomAt < PATIENCE_MILLIS) {
        return false;
      }
      if (bytes >= Intake.groupBytes(context.journal()) || frames >= FRAMES_PER_POLL) {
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
  private int readCall(Sender sender, long now) throws IOException {
    Optional<Frame> frame = receive(sender, now);
    try {
      if (frame.isPresent()) {
        answer(sender, frame.get());
      }
    } catch (JournalException e) {
      throw e;
    } catch (IOException e) {
      turnAway(sender, Refusal.Kind.MISBEHAVING, Causes.of(e));
      if (sender.kind() == Sender.Kind.FLUME) {
        sender.explain(frame.orElseThrow().serial(), Causes.of(e));
      }
    }
    return frame.map(read -> Math.max(1, read.payload().remaining())).orElse(0);
  }

  private Optional<Frame> receive(Sender sender, long now) throws IOException {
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
      turnAway(sender, Refusal.Kind.MISBEHAVING, Causes.of(e));
      if (e instanceof OversizeException oversize) {
        sender.explain(oversize.serial(), Causes.of(e));
      }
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
      if (!handshake.fromTailrace() || (permitted.isPresent() && sender.name().isEmpty())) {
        outsiders.add(sender.connection().peer());
      }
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
      owesTailrace |= streams.forget(sender.name(), forget.stream(), connections);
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
    if (streams.isFenced(sender.name(), delivery.stream(), sender.number())) {
      sender.dismiss();
      return new Reply.Refused("this connection is stale");
    }
    if (streams.isRepeat(sender.name(), delivery)) {
      context.health().add(Metric.REPEATS_DROPPED, delivery.batch().events());
      return new Reply.Ok();
    }
    if (!context.journal().hasRoom()) {
      sender.dismiss();
      return new Reply.Refused("its journal has no room");
    }
    if (!streams.append(sender.name(), delivery)) {
      turnAway(sender, Refusal.Kind.MISBEHAVING, TOO_MANY_STREAMS);
      return new Reply.Refused(TOO_MANY_STREAMS);
    }
    return new Reply.Ok();
  }

  private void turnAway(Sender sender, Refusal.Kind kind, String cause) {
    sender.dismiss();
    refusals.add(new Refusal(sender.connection().peer(), kind, cause));
  }
}
