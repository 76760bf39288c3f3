package io.tailrace.cluster;

import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.ssl.AbstractSniHandler;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.Promise;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Holds a client's hello back from TLS until the turnstile lets it through. A connection that has
 * not said it yet takes no turn.
 */
final class HandshakeWait extends AbstractSniHandler<Lane> {
  /** Clients give up after 10 s, and a handshake that began later than this might be in vain. */
  private static final Duration LONGEST_WAIT = Duration.ofSeconds(7);

  /** A slow client then goes on beside the next ones. */
  private static final Duration LONGEST_TURN = Duration.ofSeconds(1);

  private static final int LONGEST_HELLO_BYTES = 16 << 10;
  private static final long NO_TIMEOUT = 0;

  private final Turnstile turnstile;
  private final InetAddress from;
  private Runnable onTurn = () -> {};
  private @Nullable Future<?> deadline;

  HandshakeWait(Turnstile turnstile, InetAddress from) {
    super(LONGEST_HELLO_BYTES, NO_TIMEOUT);
    this.turnstile = turnstile;
    this.from = from;
  }

  @Override
  protected Future<Lane> lookup(ChannelHandlerContext context, @Nullable String serverName) {
    Lane lane = Lane.of(serverName);
    Promise<Lane> turn = context.executor().newPromise();
    onTurn = () -> turn.trySuccess(lane);
    deadline = after(LONGEST_WAIT, context, () -> ConnectionLimiter.close(context));
    turnstile.join(onTurn, lane, from);
    context
        .channel()
        .closeFuture()
        .addListener(
            unused -> {
              // Netty keeps the hello until this is done.
              turn.cancel(false);
              leave();
            });
    return turn;
  }

  /** Leaving the pipeline hands on the bytes that it has held. */
  @Override
  protected void onLookupComplete(
      ChannelHandlerContext context, @Nullable String serverName, Future<Lane> turn) {
    SslHandler tls = context.pipeline().get(SslHandler.class);
    if (!context.channel().isActive() || tls == null) {
      ConnectionLimiter.close(context);
      return;
    }
    setDeadline(after(LONGEST_TURN, context, this::leave));
    tls.handshakeFuture().addListener(unused -> leave());
    context.pipeline().remove(this);
  }

  /** Otherwise the hello of a client that has given up would queue again. */
  @Override
  protected void decodeLast(ChannelHandlerContext context, ByteBuf held, List<Object> out) {}

  /** TLS would take a round of reading that brought it nothing as a reason to read again. */
  @Override
  public void channelReadComplete(ChannelHandlerContext context) {}

  private void leave() {
    setDeadline(null);
    turnstile.leave(onTurn);
  }

  private void setDeadline(@Nullable Future<?> next) {
    if (deadline != null) {
      deadline.cancel(false);
    }
    deadline = next;
  }

  private static Future<?> after(Duration time, ChannelHandlerContext context, Runnable work) {
    return context.executor().schedule(work, time.toMillis(), TimeUnit.MILLISECONDS);
  }
}
