package io.tailrace.controller.api;

import io.grpc.BindableService;
import io.grpc.DecompressorRegistry;
import io.grpc.Server;
import io.grpc.ServerInterceptor;
import io.grpc.netty.NettyServerBuilder;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.Rpc;
import io.tailrace.cluster.identity.Credentials;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The controller's gRPC listener, with its limits. */
public final class RpcServer {
  private static final int MOST_REQUEST_BYTES = 8 << 20;
  private static final int MOST_CALLS_PER_CONNECTION = 32;
  private static final int IDLE_MINUTES = 5;
  private static final long STOP_PATIENCE_MILLIS = 1000;

  private final EventLoopGroup threads;
  private final Server server;

  public RpcServer(
      InetSocketAddress address,
      Credentials credentials,
      ConnectionLimiter limiter,
      ServerInterceptor roles,
      List<BindableService> services)
      throws IOException {
    threads =
        new MultiThreadIoEventLoopGroup(
            new DefaultThreadFactory("rpc", true), NioIoHandler.newFactory());
    NettyServerBuilder builder =
        NettyServerBuilder.forAddress(address)
            .sslContext(Rpc.http2(credentials.sslContext(anyone -> true), false))
            .bossEventLoopGroup(threads)
            .workerEventLoopGroup(threads)
            .channelFactory(
                () -> {
                  NioServerSocketChannel channel = new NioServerSocketChannel();
                  channel.pipeline().addFirst(limiter);
                  return channel;
                })
            // Or a stranger's few bytes could become a large request.
            .decompressorRegistry(DecompressorRegistry.emptyInstance())
            .intercept(roles)
            .keepAliveTime(Rpc.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
            .keepAliveTimeout(Rpc.KEEPALIVE_SECONDS, TimeUnit.SECONDS)
            .permitKeepAliveTime(Rpc.KEEPALIVE_SECONDS / 2, TimeUnit.SECONDS)
            .maxConnectionIdle(IDLE_MINUTES, TimeUnit.MINUTES)
            .maxConcurrentCallsPerConnection(MOST_CALLS_PER_CONNECTION)
            .maxInboundMessageSize(MOST_REQUEST_BYTES);
    services.forEach(builder::addService);
    try {
      server = builder.build().start();
    } catch (IOException e) {
      stopThreads();
      throw e;
    }
  }

  public int port() {
    return server.getPort();
  }

  public void stop() throws InterruptedException {
    if (!server.shutdown().awaitTermination(STOP_PATIENCE_MILLIS, TimeUnit.MILLISECONDS)) {
      server.shutdownNow().awaitTermination(STOP_PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
    }
    stopThreads();
  }

  private void stopThreads() {
    threads
        .shutdownGracefully(0, STOP_PATIENCE_MILLIS, TimeUnit.MILLISECONDS)
        .awaitUninterruptibly(STOP_PATIENCE_MILLIS);
  }
}
