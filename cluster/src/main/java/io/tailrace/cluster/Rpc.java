package io.tailrace.cluster;

import com.google.common.base.Throwables;
import com.google.common.net.HostAndPort;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.netty.NettyChannelBuilder;
import io.tailrace.proto.cluster.Leader;
import java.net.InetSocketAddress;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** What both ends of a gRPC connection agree on. */
public final class Rpc {
  /** The trailer in which a standby controller names the leader, as HOST:PORT. */
  public static final Metadata.Key<String> LEADER =
      Metadata.Key.of("tailrace-leader", Metadata.ASCII_STRING_MARSHALLER);

  /** Each end pings after this much silence, and hangs up after as much again. */
  public static final int KEEPALIVE_SECONDS = 10;

  private static final int MOST_REPLY_BYTES = 64 << 20;
  private static final int MOST_STATUS_BYTES = 256 << 10;

  private Rpc() {}

  /** A channel to a controller. It connects at the first call. */
  public static ManagedChannel dial(String address) {
    HostAndPort target = HostAndPort.fromString(address);
    return NettyChannelBuilder.forAddress(new InetSocketAddress(target.getHost(), target.getPort()))
        .usePlaintext()
        .disableRetry()
        .keepAliveTime(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .keepAliveTimeout(KEEPALIVE_SECONDS, TimeUnit.SECONDS)
        .maxInboundMessageSize(MOST_REPLY_BYTES)
        .maxInboundMetadataSize(MOST_STATUS_BYTES)
        .build();
  }

  public static String address(Leader leader) {
    return HostAndPort.fromParts(leader.getHost(), leader.getPort()).toString();
  }

  /** The innermost reason, such as "Connection refused". */
  public static String reason(Throwable failure) {
    Status status = Status.fromThrowable(failure);
    Throwable cause = status.getCause();
    String reason =
        cause == null ? status.getDescription() : Throwables.getRootCause(cause).getMessage();
    return Objects.requireNonNullElse(reason, status.getCode().name());
  }
}
