package io.tailrace.cluster;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.netty.util.concurrent.Future;
import io.tailrace.cluster.identity.Member;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import javax.net.ssl.SSLPeerUnverifiedException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Limits the connections of a TLS listener, from the pipeline of its server channel. A connection
 * is a stranger's until it has shown a member's certificate, and strangers get little of anything.
 */
public final class ConnectionLimiter extends ChannelInboundHandlerAdapter {
  private static final Logger LOG = LoggerFactory.getLogger(ConnectionLimiter.class);
  private static final Duration LOG_PAUSE = Duration.ofMinutes(1);

  /**
   * What a listener allows.
   *
   * @param strangerTime for the handshake or, without a certificate, for the whole connection
   */
  public record Limits(
      int connections,
      int strangers,
      int strangersPerAddress,
      int strangerBytes,
      Duration strangerTime) {
    public static final Limits DEFAULT =
        new Limits(16_384, 2_048, 1_024, 64 << 10, Duration.ofSeconds(30));
  }

  private final String listener;
  private final Limits limits;
  private final Turnstile turnstile;
  private final Multiset<InetAddress> strangers = HashMultiset.create();
  private final Map<ChannelHandlerContext, Member> members = new ConcurrentHashMap<>();
  private long nextLogNanos = System.nanoTime();

  public ConnectionLimiter(String listener, Limits limits) {
    this(listener, limits, new Turnstile());
  }

  /** The listeners of one process share a turnstile, as they share its processors. */
  public ConnectionLimiter(String listener, Limits limits, Turnstile turnstile) {
    this.listener = listener;
    this.limits = limits;
    this.turnstile = turnstile;
  }

  /** Closes the connections of these members. */
  public void hangUp(Predicate<Member> unwanted) {
    members.forEach(
        (connection, member) -> {
          if (unwanted.test(member)) {
            close(connection);
          }
        });
  }

  @Override
  public void channelRead(ChannelHandlerContext server, Object accepted) {
    Channel channel = (Channel) accepted;
    if (channel.remoteAddress() instanceof InetSocketAddress from && enter(from.getAddress())) {
      channel
          .pipeline()
          .addFirst(
              new Stranger(from.getAddress()), new HandshakeWait(turnstile, from.getAddress()));
      server.fireChannelRead(channel);
    } else {
      channel.unsafe().closeForcibly();
    }
  }

  static Optional<Member> memberAt(Channel channel) {
    SslHandler tls = channel.pipeline().get(SslHandler.class);
    try {
      return tls != null && tls.handshakeFuture().isSuccess()
          ? Optional.of(Member.of(tls.engine().getSession()))
          : Optional.empty();
    } catch (SSLPeerUnverifiedException e) {
      return Optional.empty();
    }
  }

  private synchronized boolean enter(InetAddress from) {
    if (strangers.size() + members.size() >= limits.connections()) {
      refuse(from, "it has its limit of " + limits.connections() + " connections");
      return false;
    } else if (strangers.size() >= limits.strangers()
        || strangers.count(from) >= limits.strangersPerAddress()) {
      refuse(from, "too many connections have yet to show a certificate");
      return false;
    }
    strangers.add(from);
    return true;
  }

  private synchronized void leave(InetAddress from) {
    strangers.remove(from);
  }

  private synchronized void refuse(InetAddress from, String why) {
    if (System.nanoTime() - nextLogNanos >= 0) {
      nextLogNanos = System.nanoTime() + LOG_PAUSE.toNanos();
      LOG.warn("{} hung up on {}: {}", listener, from.getHostAddress(), why);
    }
  }

  /** From the head of the pipeline, since gRPC would first let open calls finish. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nothing can be done if it fails.
  static void close(ChannelHandlerContext head) {
    head.close();
  }

  /** First in a connection's pipeline, where it sees the bytes as they come. */
  private final class Stranger extends ChannelInboundHandlerAdapter {
    private final InetAddress from;
    private @Nullable Future<?> deadline;
    private long bytes;
    private boolean known;

    Stranger(InetAddress from) {
      this.from = from;
    }

    @Override
    public void handlerAdded(ChannelHandlerContext context) {
      Runnable expire = () -> dismiss(context, "it showed no certificate in time");
      deadline =
          context
              .executor()
              .schedule(expire, limits.strangerTime().toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object data) {
      bytes += ((ByteBuf) data).readableBytes();
      context.fireChannelRead(data);
      if (!isKnown(context) && bytes > limits.strangerBytes()) {
        dismiss(context, "it sent over " + limits.strangerBytes() + " bytes without a certificate");
      }
    }

    @Override
    public void handlerRemoved(ChannelHandlerContext context) {
      members.remove(context);
      stopCounting();
    }

    private void dismiss(ChannelHandlerContext context, String why) {
      if (!isKnown(context)) {
        refuse(from, why);
        close(context);
      }
    }

    private boolean isKnown(ChannelHandlerContext context) {
      if (!known && deadline != null) {
        Optional<Member> member = memberAt(context.channel());
        if (member.isPresent()) {
          known = true;
          members.put(context, member.get());
          stopCounting();
        }
      }
      return known;
    }

    private void stopCounting() {
      if (deadline != null) {
        deadline.cancel(false);
        deadline = null;
        leave(from);
      }
    }
  }
}
