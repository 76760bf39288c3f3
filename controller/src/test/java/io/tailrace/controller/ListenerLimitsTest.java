package io.tailrace.controller;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import io.grpc.ManagedChannel;
import io.grpc.StatusRuntimeException;
import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.Defaults;
import io.tailrace.cluster.Hosts;
import io.tailrace.cluster.LeaderSearch;
import io.tailrace.cluster.Rpc;
import io.tailrace.cluster.identity.Authority;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.cluster.identity.JoinToken;
import io.tailrace.cluster.identity.Role;
import io.tailrace.cluster.identity.Tls;
import io.tailrace.controller.identity.Ensemble;
import io.tailrace.controller.identity.Keyring;
import io.tailrace.proto.cluster.ControllerIdentity;
import io.tailrace.proto.identity.JoinRequest;
import io.tailrace.proto.identity.MembersGrpc;
import io.tailrace.proto.identity.RenewRequest;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLSocket;
import org.apache.jute.BinaryOutputArchive;
import org.apache.zookeeper.proto.ConnectRequest;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The limits of the controller's two ports, and whom ZooKeeper's lets in. */
class ListenerLimitsTest {
  private static final Duration LONG = Duration.ofMinutes(2);
  private static final int PATIENCE_MILLIS = 20_000;

  @TempDir Path dir;
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();
  private ControllerIdentity ports;
  private Authority authority;

  @AfterEach
  void stop() throws Exception {
    while (!owned.isEmpty()) {
      owned.pop().close();
    }
  }

  @Test
  void oneAddressCannotFillAPortWithSilentConnections() throws IOException {
    start(new ConnectionLimiter.Limits(100, 4, 3, 1 << 16, LONG));

    for (int port : bothPorts()) {
      for (int held = 0; held < 3; held++) {
        connect("127.0.0.2", port);
      }
      assertHungUpOn(connect("127.0.0.2", port));
      secure(connect("127.0.0.1", port), authority.enrol(Role.AGENT, "web")).startHandshake();
    }
  }

  @Test
  void handshakesThatNeverEndKeepNobodyOut() throws IOException {
    start(new ConnectionLimiter.Limits(100, 100, 100, 1 << 16, LONG));

    ByteBuffer hello = ByteBuffer.allocate(1 << 16);
    Tls.client(authority.enrol(Role.AGENT, "slow").sslContextForControllers())
        .wrap(ByteBuffer.allocate(0), hello);

    for (int port : bothPorts()) {
      for (int stalled = 0; stalled < 20; stalled++) {
        connect("127.0.0.2", port).getOutputStream().write(hello.array(), 0, hello.position());
      }
    }

    assertThat(opensSession(zooKeeperAs(authority.enrol(Role.AGENT, "web")))).isTrue();
  }

  @Test
  void pastItsLimitOfConnectionsAPortHangsUpAndThenRecovers() throws IOException {
    start(new ConnectionLimiter.Limits(3, 100, 100, 1 << 16, LONG));
    Socket first = connect("127.0.0.1", ports.getPort());
    connect("127.0.0.1", ports.getPort());
    connect("127.0.0.1", ports.getPort());

    assertHungUpOn(connect("127.0.0.1", ports.getPort()));

    first.close();
    Credentials admin = authority.enrol(Role.ADMIN, "ana");
    await()
        .atMost(LONG)
        .ignoreExceptions()
        .untilAsserted(() -> secure(connect("127.0.0.1", ports.getPort()), admin).startHandshake());
  }

  @Test
  void aConnectionThatShowsNoCertificateInTimeIsClosed() throws IOException {
    start(new ConnectionLimiter.Limits(100, 100, 100, 1 << 16, Duration.ofSeconds(3)));

    List<Socket> silent = new ArrayList<>();
    for (int port : bothPorts()) {
      silent.add(connect("127.0.0.1", port));
    }
    for (Socket socket : silent) {
      assertHungUpOn(socket);
    }
  }

  @Test
  void aRequestOverTheLimitIsRefusedAndAStrangersLimitIsSmall() throws IOException {
    start(ConnectionLimiter.Limits.DEFAULT);
    MembersGrpc.MembersBlockingStub admin =
        members(authority.enrol(Role.ADMIN, "ana").sslContextForControllers());
    MembersGrpc.MembersBlockingStub stranger =
        members(JoinToken.create(authority.certificate()).sslContext());

    assertThatThrownBy(() -> admin.join(request(1 << 20))).hasMessageContaining("mistyped");
    assertThatThrownBy(() -> admin.join(request(9 << 20)))
        .hasMessageContaining("RESOURCE_EXHAUSTED");
    assertThatThrownBy(() -> stranger.join(request(1 << 10))).hasMessageContaining("mistyped");
    assertThatThrownBy(() -> stranger.withCompression("gzip").join(request(1 << 20)))
        .hasMessageContaining("UNIMPLEMENTED");
    assertThatThrownBy(() -> stranger.join(request(1 << 20)))
        .isInstanceOfSatisfying(
            StatusRuntimeException.class, e -> assertThat(LeaderSearch.isUnreachable(e)).isTrue());
  }

  @Test
  void zooKeeperOpensASessionOnlyForAnAgentOrControllerThatIsNotRevoked() throws IOException {
    start(ConnectionLimiter.Limits.DEFAULT);
    Credentials old = authority.enrol(Role.AGENT, "web");
    Socket session = zooKeeperAs(old);
    assertThat(opensSession(session)).isTrue();

    assertThat(opensSession(connect("127.0.0.1", ports.getZookeeperPort()))).isFalse();
    assertThat(opensSession(zooKeeperAs(authority.enrol(Role.ADMIN, "ana")))).isFalse();
    SSLContext anonymous = JoinToken.create(authority.certificate()).sslContext();
    assertThat(opensSession(secure(connect("127.0.0.1", ports.getZookeeperPort()), anonymous)))
        .isFalse();

    for (Credentials host : List.of(old, authority.enrol(Role.AGENT, "web"))) {
      members(host.sslContextForControllers()).renew(RenewRequest.getDefaultInstance());
    }
    assertHungUpOn(session);
    assertThat(opensSession(zooKeeperAs(old))).isFalse();
  }

  @Test
  void zooKeeperHangsUpOnAnOversizedRequestBeforeReadingIt() throws IOException {
    start(ConnectionLimiter.Limits.DEFAULT);
    Socket session = zooKeeperAs(authority.enrol(Role.AGENT, "web"));
    assertThat(opensSession(session)).isTrue();

    session.getOutputStream().write(ByteBuffer.allocate(4).putInt(2 << 20).array());

    assertHungUpOn(session);
  }

  private void start(ConnectionLimiter.Limits limits) throws IOException {
    Endpoint endpoint = new Endpoint(Hosts.loopback(), Defaults.LOOPBACK, limits);
    owned.push(
        Controller.start(
            new Controller.Options(
                dir, endpoint, 0, new Ensemble(null, null), 0, Patience.DEFAULT)));
    ports = ControllerFolder.identityIn(dir);
    authority = new Keyring(ControllerFolder.secretsIn(dir).orElseThrow()).authority();
  }

  private List<Integer> bothPorts() {
    return List.of(ports.getPort(), ports.getZookeeperPort());
  }

  private Socket connect(String from, int port) throws IOException {
    Socket socket = new Socket(Hosts.loopback(), port, InetAddress.getByName(from), 0);
    owned.push(socket);
    socket.setSoTimeout(PATIENCE_MILLIS);
    return socket;
  }

  private Socket zooKeeperAs(Credentials member) throws IOException {
    return secure(connect("127.0.0.1", ports.getZookeeperPort()), member);
  }

  private static SSLSocket secure(Socket socket, Credentials member) throws IOException {
    return secure(socket, member.sslContextForControllers());
  }

  private static SSLSocket secure(Socket socket, SSLContext tls) throws IOException {
    return (SSLSocket) tls.getSocketFactory().createSocket(socket, "tailrace", 0, true);
  }

  private MembersGrpc.MembersBlockingStub members(SSLContext tls) {
    ManagedChannel channel = Rpc.dial("127.0.0.1:" + ports.getPort(), tls);
    owned.push(channel::shutdownNow);
    return MembersGrpc.newBlockingStub(channel);
  }

  private static JoinRequest request(int bytes) {
    return JoinRequest.newBuilder().setProof(ByteString.copyFrom(new byte[bytes])).build();
  }

  /** For 20 s, so that its expiry is not taken for a refusal. */
  private static boolean opensSession(Socket socket) throws IOException {
    ByteArrayOutputStream request = new ByteArrayOutputStream();
    new ConnectRequest(0, 0, PATIENCE_MILLIS, 0, new byte[16], false)
        .serialize(BinaryOutputArchive.getArchive(request), "connect");
    try {
      socket
          .getOutputStream()
          .write(
              ByteBuffer.allocate(4 + request.size())
                  .putInt(request.size())
                  .put(request.toByteArray())
                  .array());
      // A reply starts with its length, and a TLS alert with 21.
      return socket.getInputStream().read() == 0;
    } catch (SocketException | SSLException e) {
      return false;
    }
  }

  private static void assertHungUpOn(Socket socket) throws IOException {
    socket.setSoTimeout(PATIENCE_MILLIS * 2 / 5);
    try {
      socket.getInputStream().readAllBytes();
    } catch (SocketException | SSLException e) {
      // A reset is a hang-up too; only a timeout is not.
    }
  }
}
