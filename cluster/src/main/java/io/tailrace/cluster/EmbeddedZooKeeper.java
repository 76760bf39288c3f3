package io.tailrace.cluster;

import com.google.common.base.Throwables;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.ssl.SslHandler;
import io.netty.handler.ssl.SslHandshakeCompletionEvent;
import io.netty.handler.timeout.ReadTimeoutHandler;
import io.netty.util.AttributeKey;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.cluster.identity.Member;
import io.tailrace.cluster.identity.Role;
import io.tailrace.cluster.identity.Tls;
import io.tailrace.proto.state.State;
import java.io.File;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javax.net.ssl.SSLContext;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.ZooDefs.Perms;
import org.apache.zookeeper.data.ACL;
import org.apache.zookeeper.data.Id;
import org.apache.zookeeper.proto.ConnectRequest;
import org.apache.zookeeper.proto.RequestHeader;
import org.apache.zookeeper.server.ClientCnxnLimitException;
import org.apache.zookeeper.server.DatadirCleanupManager;
import org.apache.zookeeper.server.NettyServerCnxnFactory;
import org.apache.zookeeper.server.RequestRecord;
import org.apache.zookeeper.server.ServerCnxn;
import org.apache.zookeeper.server.ServerCnxnFactory;
import org.apache.zookeeper.server.ZooKeeperServer;

/**
 * A single ZooKeeper server inside this process, which speaks only mutual TLS, with the cluster's
 * controllers and agents. ZooKeeper's own TLS is set JVM-wide, from files, and knows of no
 * revocation; so ours goes in front of each connection.
 */
public final class EmbeddedZooKeeper implements AutoCloseable {
  private static final int TICK_MILLIS = 1000;
  private static final int BACKLOG = 1024;
  private static final int SNAPSHOTS_KEPT = 3;
  private static final int PURGE_HOURS = 1;

  /** More than the longest session, in which a client pings several times. */
  private static final int IDLE_SECONDS = 60;

  private static final AttributeKey<ServerCnxn> CONNECTION =
      AttributeKey.valueOf("NettyServerCnxn");

  private final Server server;
  private final NettyServerCnxnFactory listener;
  private final NettyServerCnxnFactory ownListener;
  private final DatadirCleanupManager purger;

  private EmbeddedZooKeeper(File data) throws IOException {
    System.setProperty(
        ServerCnxnFactory.ZOOKEEPER_SERVER_CNXN_FACTORY, NettyServerCnxnFactory.class.getName());
    server = new Server(data);
    listener = (NettyServerCnxnFactory) ServerCnxnFactory.createFactory();
    ownListener = (NettyServerCnxnFactory) ServerCnxnFactory.createFactory();
    purger = new DatadirCleanupManager(data, data, SNAPSHOTS_KEPT, PURGE_HOURS);
  }

  /**
   * Port 0 takes any free one.
   *
   * @param isRevoked asked at each handshake
   */
  public static EmbeddedZooKeeper start(
      Path dir,
      InetSocketAddress address,
      Credentials credentials,
      Predicate<Member> isRevoked,
      ConnectionLimiter limiter)
      throws IOException {
    // The server leaves threads behind when it cannot bind, so find that out first.
    new ServerSocket(address.getPort(), 1, address.getAddress()).close();
    EmbeddedZooKeeper embedded = new EmbeddedZooKeeper(Ownership.createFolder(dir).toFile());
    SSLContext tls =
        credentials.sslContext(
            member ->
                (member.isController() || member.role() == Role.AGENT) && !isRevoked.test(member));
    try {
      embedded.open(address, tls, limiter, credentials.sslContext(credentials.member()::equals));
      return embedded;
    } catch (IOException | InterruptedException | RuntimeException e) {
      embedded.close();
      throw new IOException(
          "cannot start ZooKeeper in " + dir + ": " + Throwables.getRootCause(e).getMessage(), e);
    }
  }

  public int port() {
    return listener.getLocalPort();
  }

  /**
   * On loopback, for this controller alone. It has threads of its own, so that a returning fleet
   * cannot keep the leader from its ZooKeeper.
   */
  public int ownPort() {
    return ownListener.getLocalPort();
  }

  /** Tells of a server that stops by itself, as it does when its disk fails or is full. */
  @SuppressWarnings("FutureReturnValueIgnored") // The listener only takes note.
  public void onFailure(Consumer<IOException> listener) {
    server.failure.thenAccept(listener);
  }

  @Override
  public void close() throws IOException {
    purger.shutdown();
    Channel port = listener.getParentChannel();
    if (port != null && port.isOpen()) {
      port.close().awaitUninterruptibly();
      // The port is free only once its thread has been to its selector again.
      port.eventLoop().schedule(() -> {}, 10, TimeUnit.MILLISECONDS).awaitUninterruptibly();
    }
    listener.shutdown();
    ownListener.shutdown();
    server.shutdown();
    server.getTxnLogFactory().close();
  }

  private void open(
      InetSocketAddress address, SSLContext tls, ConnectionLimiter limiter, SSLContext ownTls)
      throws IOException, InterruptedException {
    server.startdata();
    listen(listener, address, tls, limiter);
    listen(
        ownListener,
        new InetSocketAddress(Hosts.loopback(), 0),
        ownTls,
        new ConnectionLimiter("ZooKeeper's own port", ConnectionLimiter.Limits.DEFAULT));
    // A server knows two listeners, one by each of these names.
    server.setServerCnxnFactory(listener);
    server.setSecureServerCnxnFactory(ownListener);
    server.startup();
    purger.start();
  }

  private void listen(
      NettyServerCnxnFactory port,
      InetSocketAddress address,
      SSLContext tls,
      ConnectionLimiter limiter)
      throws IOException {
    // No limit for each address, which many agents may share; the limiter has the limits.
    port.configure(address, 0, BACKLOG, false);
    port.start();
    port.getParentChannel().pipeline().addFirst(limiter, new Securer(tls));
    port.setZooKeeperServer(server);
  }

  /** Puts TLS in front of each accepted connection. */
  private static final class Securer extends ChannelInboundHandlerAdapter {
    private final SSLContext tls;

    Securer(SSLContext tls) {
      this.tls = tls;
    }

    @Override
    public void channelRead(ChannelHandlerContext server, Object accepted) {
      SslHandler handler = new SslHandler(Tls.server(tls));
      handler.setHandshakeTimeoutMillis(0);
      ((Channel) accepted)
          .pipeline()
          .addLast(handler, new ReadTimeoutHandler(IDLE_SECONDS), new Introducer());
      server.fireChannelRead(accepted);
    }
  }

  /** Tells ZooKeeper whose certificate a connection has shown. */
  private static final class Introducer extends ChannelInboundHandlerAdapter {
    @Override
    public void userEventTriggered(ChannelHandlerContext context, Object event) {
      ServerCnxn connection = context.channel().attr(CONNECTION).get();
      if (event instanceof SslHandshakeCompletionEvent && connection != null) {
        ConnectionLimiter.memberAt(context.channel())
            .ifPresent(member -> Acls.idsOf(member).forEach(connection::addAuthInfo));
      }
      context.fireUserEventTriggered(event);
    }

    /** ZooKeeper would log a stack trace for each port scan. */
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable failure) {
      ConnectionLimiter.close(context);
    }
  }

  private static final class Server extends ZooKeeperServer {
    private final CompletableFuture<IOException> failure = new CompletableFuture<>();
    private final File data;

    Server(File data) throws IOException {
      super(data, data, TICK_MILLIS);
      this.data = data;
      setMaxSessionTimeout((int) ZooKeeperClient.AGENT_SESSION_TIMEOUT.toMillis());
    }

    /** In this state it would keep its port open, and never answer again. */
    @Override
    protected void setState(State next) {
      super.setState(next);
      if (next == State.ERROR) {
        failure.complete(
            new IOException(
                "ZooKeeper has stopped; check that %s can be written and has room"
                    .formatted(data)));
      }
    }

    /** Refuses a connection that came in the instant between binding and securing the port. */
    @Override
    public void processConnectRequest(ServerCnxn connection, ConnectRequest request)
        throws IOException, ClientCnxnLimitException {
      if (connection.getAuthInfo().stream().noneMatch(id -> id.getScheme().equals("digest"))) {
        throw new IOException("it has shown no certificate");
      }
      super.processConnectRequest(connection, request);
    }

    /** A persistent watch needs no right to its folder, and would name every new plan. */
    @Override
    public void processPacket(ServerCnxn connection, RequestHeader header, RequestRecord request)
        throws IOException {
      if ((header.getType() == OpCode.addWatch || header.getType() == OpCode.setWatches2)
          && !connection.getAuthInfo().contains(Acls.CONTROLLER)) {
        throw new IOException("only a controller may set a persistent watch");
      }
      super.processPacket(connection, header, request);
    }

    /** The znodes that ZooKeeper makes by itself, the root for one, are open to all. */
    @Override
    public void checkACL(
        ServerCnxn connection,
        List<ACL> acl,
        int permission,
        List<Id> ids,
        String path,
        List<ACL> newAcl)
        throws KeeperException.NoAuthException {
      if ((permission & Perms.READ) == 0 && !ids.contains(Acls.CONTROLLER)) {
        throw new KeeperException.NoAuthException();
      }
      super.checkACL(connection, acl, permission, ids, path, newAcl);
    }
  }
}
