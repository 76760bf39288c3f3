package io.tailrace.agent.net;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.socket.SocketChannel;
import io.netty.util.concurrent.Future;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A bound port and its connections. */
// A close that fails leaves nothing to do.
@SuppressWarnings("FutureReturnValueIgnored")
final class NettyListener implements Listener {
  static final int MOST_CONNECTIONS = 10_000;
  private static final long WATCH_MILLIS = 500;

  private final Framing framing;
  private final long stallMillis;
  private final Runnable wake;
  private final Queue<Connection> accepted = new ConcurrentLinkedQueue<>();
  // These two belong to the event loop.
  private final Set<NettyConnection> connections = new HashSet<>();
  private final ReadPermits permits = new ReadPermits();
  private @Nullable Channel server;

  NettyListener(Framing framing, long stallMillis, Runnable wake) {
    this.framing = framing;
    this.stallMillis = stallMillis;
    this.wake = wake;
  }

  ChannelHandler initializer() {
    return new ChannelInitializer<SocketChannel>() {
      @Override
      protected void initChannel(SocketChannel channel) {
        admit(channel);
      }
    };
  }

  void bound(Channel channel) {
    server = channel;
    Future<?> watch =
        channel
            .eventLoop()
            .scheduleWithFixedDelay(this::watch, WATCH_MILLIS, WATCH_MILLIS, TimeUnit.MILLISECONDS);
    channel.closeFuture().addListener(closed -> watch.cancel(false));
  }

  @Override
  public @Nullable Connection accept() {
    return accepted.poll();
  }

  @Override
  public void close() {
    if (server != null) {
      server.close().awaitUninterruptibly();
      // The socket is only freed by the loop's next select, which a timer has to pass through.
      server.eventLoop().schedule(() -> {}, 2, TimeUnit.MILLISECONDS).awaitUninterruptibly();
    }
    accepted.forEach(Connection::close);
  }

  private void admit(SocketChannel channel) {
    if (connections.size() >= MOST_CONNECTIONS) {
      channel.close();
      return;
    }
    FrameAssembler assembler =
        framing == Framing.AVRO ? new FrameAssembler(NettyNetwork.MAX_FRAME_BYTES) : null;
    NettyConnection connection = new NettyConnection(channel, assembler, permits, wake);
    channel.pipeline().addLast(connection);
    connections.add(connection);
    channel.closeFuture().addListener(closed -> connections.remove(connection));
    accepted.add(connection);
    wake.run();
  }

  private void watch() {
    permits.revokeFromSlowHolders(connections);
    List.copyOf(connections).forEach(connection -> connection.abortIfStalled(stallMillis));
  }
}
