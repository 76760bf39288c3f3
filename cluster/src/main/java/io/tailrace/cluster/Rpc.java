package io.tailrace.cluster;

import com.google.common.base.Throwables;
import com.google.common.primitives.Ints;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.ChannelOption;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.handler.ssl.ApplicationProtocolConfig;
import io.netty.handler.ssl.ApplicationProtocolNames;
import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.IdentityCipherSuiteFilter;
import io.netty.handler.ssl.JdkSslContext;
import io.netty.handler.ssl.NotSslRecordException;
import io.netty.handler.ssl.SslContext;
import io.tailrace.cluster.identity.Tls;
import io.tailrace.proto.cluster.Leader;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** What both ends of a gRPC connection agree on. */
public final class Rpc {
  /** The trailer in which a standby controller names the leader, as HOST:PORT. */
  public static final Metadata.Key<String> LEADER =
      Metadata.Key.of("tailrace-leader", Metadata.ASCII_STRING_MARSHALLER);

  /** Each end pings after this much silence, and hangs up after as much again. */
  public static final int KEEPALIVE_SECONDS = 10;

  /** An agent reports this often, unless the size of its fleet slows it down. */
  public static final Duration REPORT_PERIOD = Duration.ofSeconds(1);

  private static final int LONGEST_REPORT_PERIOD_MILLIS = 10_000;
  private static final int MOST_REPLY_BYTES = 64 << 20;
  private static final int MOST_STATUS_BYTES = 256 << 10;

  private Rpc() {}

  /** A channel to a controller, in the fleet's lane. It connects at the first call. */
  public static ManagedChannel dial(String address, SSLContext tls) {
    return dial(address, tls, Lane.FLEET);
  }

  static ManagedChannel dial(String address, SSLContext tls, Lane lane) {
    return NettyChannelBuilder.forAddress(Hosts.resolve(address))
        .eventLoopGroup(ClientThreads.get())
        .channelType(NioSocketChannel.class)
        // gRPC's own pool would take 4 MiB for a few small messages.
        .withOption(
            ChannelOption.ALLOCATOR, new UnpooledByteBufAllocator(/* preferDirect= */ false))
        .sslContext(http2(tls, true))
        .overrideAuthority(lane.serverName)
        .disableRetry()
        .keepAliveTime(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .keepAliveTimeout(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .maxInboundMessageSize(MOST_REPLY_BYTES)
        .maxInboundMetadataSize(MOST_STATUS_BYTES)
        .build();
  }

  /** A server asks for a certificate but does without, since a joining host has none. */
  public static SslContext http2(SSLContext tls, boolean isClient) {
    return new JdkSslContext(
        tls,
        isClient,
        Tls.CIPHERS,
        IdentityCipherSuiteFilter.INSTANCE,
        new ApplicationProtocolConfig(
            ApplicationProtocolConfig.Protocol.ALPN,
            ApplicationProtocolConfig.SelectorFailureBehavior.NO_ADVERTISE,
            ApplicationProtocolConfig.SelectedListenerFailureBehavior.ACCEPT,
            ApplicationProtocolNames.HTTP_2),
        ClientAuth.OPTIONAL,
        new String[] {Tls.PROTOCOL},
        false);
  }

  /** The nearest period that an agent may report at. */
  public static Duration reportPeriod(int millis) {
    return Duration.ofMillis(
        Ints.constrainToRange(
            millis, (int) REPORT_PERIOD.toMillis(), LONGEST_REPORT_PERIOD_MILLIS));
  }

  public static String address(Leader leader) {
    return Hosts.join(leader.getHost(), leader.getPort());
  }

  /** The innermost reason, such as "Connection refused". */
  public static String reason(Throwable failure) {
    Status status = Status.fromThrowable(failure);
    Throwable cause = status.getCause();
    String reason = cause == null ? status.getDescription() : reasonIn(cause);
    return Objects.requireNonNullElse(reason, status.getCode().name());
  }

  private static @Nullable String reasonIn(Throwable cause) {
    Throwable root = Throwables.getRootCause(cause);
    if (root instanceof NotSslRecordException) {
      return "it does not speak TLS, so it is no Tailrace controller";
    } else if (root instanceof UnresolvedAddressException) {
      return "its host name is unknown";
    } else if (root instanceof ClosedChannelException) {
      return "it closed the connection";
    }
    return root.getMessage();
  }
}
