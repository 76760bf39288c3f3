package io.tailrace.agent.net;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.AdaptiveRecvByteBufAllocator;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelOption;
import io.netty.channel.ConnectTimeoutException;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.WriteBufferWaterMark;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.tailrace.agent.batch.Batch;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.cluster.identity.Member;
import io.tailrace.cluster.identity.Role;
import io.tailrace.cluster.identity.Tls;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The real network, on one event loop that starts when it is first needed. */
public final class NettyNetwork implements Network, AutoCloseable {
  static final int MAX_FRAME_BYTES = Batch.MAX_ENCODED_BYTES + 1024;

  /** A connection that waits for its turn holds one read. */
  private static final int MOST_READ_BYTES = 32 << 10;

  private static final int FIRST_READ_BYTES = 2 << 10;

  /** Enough to keep a socket busy while its sender reads the next batch. */
  private static final WriteBufferWaterMark SENDER_QUEUE_BYTES =
      new WriteBufferWaterMark(256 << 10, 512 << 10);

  /** Finds a host's addresses. */
  @FunctionalInterface
  public interface Resolver {
    InetAddress[] resolve(String host) throws UnknownHostException;
  }

  private final Resolver resolver;
  private final Limits limits;
  private final Optional<Credentials> credentials;
  private final LargeFrames largeFrames = new LargeFrames();
  private @Nullable EventLoopGroup loop;

  public NettyNetwork(Optional<Credentials> credentials) {
    this(InetAddress::getAllByName, Limits.DEFAULT, credentials);
  }

  /**
   * @param credentials without them, nothing that needs TLS starts
   */
  public NettyNetwork(Resolver resolver, Limits limits, Optional<Credentials> credentials) {
    this.resolver = resolver;
    this.limits = limits;
    this.credentials = credentials;
  }

  @Override
  public Listener listen(String host, int port, Service service) throws IOException {
    String failure = cannotListen(host, port);
    Optional<Gate.Port> gates = Optional.empty();
    if (service.guard().isPresent()) {
      // Any member may finish its handshake, so that the guard can tell it why it is refused.
      SSLContext tls = tls(member -> true, failure);
      gates =
          Optional.of(
              new Gate.Port(
                  tls,
                  service.guard().get(),
                  new Lobby(limits.strangers()),
                  limits.greetingMillis(),
                  service.refused()));
    }
    NettyListener listener = new NettyListener(service, limits, gates, largeFrames);
    ChannelFuture bound =
        new ServerBootstrap()
            .group(loop())
            .channel(NioServerSocketChannel.class)
            .option(ChannelOption.SO_REUSEADDR, true)
            .childOption(ChannelOption.SO_KEEPALIVE, true)
            // A client may stop sending and still wait for replies, or never read them at all.
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true)
            .childOption(ChannelOption.AUTO_CLOSE, false)
            .childOption(
                ChannelOption.RECVBUF_ALLOCATOR,
                new AdaptiveRecvByteBufAllocator(
                    FIRST_READ_BYTES, FIRST_READ_BYTES, MOST_READ_BYTES))
            .childHandler(listener.initializer())
            .bind(resolve(host, failure)[0], port)
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(failure + describe(bound.cause()), bound.cause());
    }
    listener.bound(bound.channel());
    return listener;
  }

  @Override
  public void tryPort(String host, int port) throws IOException {
    String failure = cannotListen(host, port);
    InetSocketAddress address = new InetSocketAddress(resolve(host, failure)[0], port);
    // A server's socket would listen as soon as it is bound.
    try (Socket socket = new Socket()) {
      socket.setReuseAddress(true);
      socket.bind(address);
    } catch (IOException e) {
      throw new IOException(failure + describe(e), e);
    }
  }

  @Override
  public Connection connect(
      String host, int port, Optional<String> identity, long timeoutMillis, Runnable wake)
      throws IOException {
    String failure =
        "cannot connect to "
            + identity.map(id -> "agent " + id + " at ").orElse("")
            + host
            + ":"
            + port
            + ": ";
    Wrapping wrapping = Wrapping.NONE;
    if (identity.isPresent()) {
      SSLContext tls = tls(member -> isAgent(member, identity.get()), failure);
      wrapping = new Wrapping(Optional.of(() -> Tls.client(tls)), OptionalInt.empty());
    }
    return dial(host, port, wrapping, timeoutMillis, wake, failure);
  }

  @Override
  public Connection connect(
      String host, int port, Wrapping wrapping, long timeoutMillis, Runnable wake)
      throws IOException {
    return dial(
        host, port, wrapping, timeoutMillis, wake, "cannot connect to " + host + ":" + port + ": ");
  }

  private Connection dial(
      String host, int port, Wrapping wrapping, long timeoutMillis, Runnable wake, String failure)
      throws IOException {
    Bootstrap bootstrap =
        new Bootstrap()
            .group(loop())
            .channel(NioSocketChannel.class)
            .option(ChannelOption.SO_KEEPALIVE, true)
            .option(ChannelOption.AUTO_CLOSE, false)
            .option(ChannelOption.WRITE_BUFFER_WATER_MARK, SENDER_QUEUE_BYTES)
            .option(
                ChannelOption.CONNECT_TIMEOUT_MILLIS,
                (int) Math.min(Integer.MAX_VALUE, timeoutMillis));
    IOException last = new UnknownHostException("the name has no address");
    for (InetAddress address : resolve(host, failure)) {
      try {
        return Dial.connect(
            wrapping, timeoutMillis, wake, bootstrap, new InetSocketAddress(address, port));
      } catch (IOException e) {
        last = e;
      }
    }
    throw new IOException(failure + last.getMessage(), last);
  }

  @Override
  public synchronized void close() {
    if (loop != null) {
      loop.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }
  }

  private SSLContext tls(Predicate<Member> accepts, String failure) throws IOException {
    return credentials
        .orElseThrow(
            () ->
                new IOException(
                    failure + "a managed hop needs TLS, and this agent has joined no cluster"))
        .sslContext(accepts);
  }

  private static String cannotListen(String host, int port) {
    return "cannot listen on " + host + ":" + port + ": ";
  }

  private static boolean isAgent(Member member, String identity) {
    return member.role() == Role.AGENT && member.identity().equals(identity);
  }

  private synchronized EventLoopGroup loop() {
    if (loop == null) {
      loop =
          new MultiThreadIoEventLoopGroup(
              1, new DefaultThreadFactory("network", true), NioIoHandler.newFactory());
    }
    return loop;
  }

  private InetAddress[] resolve(String host, String failure) throws IOException {
    try {
      return resolver.resolve(host);
    } catch (UnknownHostException e) {
      throw new IOException(failure + "the name does not resolve", e);
    }
  }

  static String describe(Throwable failure) {
    if (failure instanceof ConnectTimeoutException) {
      return "no answer in time";
    }
    // Netty wraps the system's own words in a message that repeats the address.
    Throwable root = failure.getCause() == null ? failure : failure.getCause();
    return root.getMessage() == null ? root.toString() : root.getMessage();
  }
}
