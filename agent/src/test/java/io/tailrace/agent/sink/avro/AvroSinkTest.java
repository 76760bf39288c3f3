package io.tailrace.agent.sink.avro;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.avro.AvroOutput;
import io.tailrace.agent.avro.Handshake;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.net.Connection;
import io.tailrace.agent.net.Frame;
import io.tailrace.agent.net.Listener;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.net.Service;
import io.tailrace.agent.net.Wrapping;
import io.tailrace.agent.sink.SinkContext;
import io.tailrace.cluster.identity.Member;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class AvroSinkTest {
  private final Receiver receiver = new Receiver();

  @Test
  void takesNoBatchWhileItsSocketIsFull() throws IOException {
    Settings settings =
        new Settings(Map.of())
            .with(AvroSinkType.HOST, "collector")
            .with(AvroSinkType.REMOTE_PORT, "1");
    SinkContext context =
        new SinkContext(
            settings,
            Optional.empty(),
            new Health("out", Clock.SYSTEM),
            Clock.SYSTEM,
            new SplittableRandom(0),
            () -> {});
    try (AvroSink sink = new AvroSink(context, null, receiver)) {
      sink.poll();
      assertThat(sink.hasRoom()).isTrue();

      receiver.reads = false;
      assertThat(sink.hasRoom()).isFalse();

      receiver.reads = true;
      assertThat(sink.hasRoom()).isTrue();
    }
  }

  /** Answers the handshake. A real socket fills at a size that the system chooses. */
  private static final class Receiver implements Network, Connection {
    boolean reads = true;
    private boolean greeted;

    @Override
    public Frame receive() throws IOException {
      if (greeted) {
        return null;
      }
      greeted = true;
      Handshake.Request request = new Handshake.Request(Handshake.Match.BOTH, true);
      return new Frame(
          1, AvroOutput.encode(out -> Handshake.writeReply(out, request, "0".repeat(32))));
    }

    @Override
    public boolean isWritable() {
      return reads;
    }

    @Override
    public Connection connect(
        String host, int port, Optional<String> identity, long timeoutMillis, Runnable wake) {
      return this;
    }

    @Override
    public Connection connect(
        String host, int port, Wrapping wrapping, long timeoutMillis, Runnable wake) {
      return this;
    }

    @Override
    public Listener listen(String host, int port, Service service) {
      throw new UnsupportedOperationException();
    }

    @Override
    public void tryPort(String host, int port) {
      throw new UnsupportedOperationException();
    }

    @Override
    public String peer() {
      return "collector";
    }

    @Override
    public Optional<Member> member() {
      return Optional.empty();
    }

    @Override
    public void send(int serial, ByteBuffer... parts) {}

    @Override
    public void close() {}
  }
}
