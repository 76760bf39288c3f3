package io.tailrace.controller.identity;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.grpc.ManagedChannel;
import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.Hosts;
import io.tailrace.cluster.Rpc;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.cluster.identity.Role;
import io.tailrace.controller.ControllerFolder;
import io.tailrace.controller.Patience;
import io.tailrace.controller.TestingZooKeeper;
import io.tailrace.controller.api.RpcServer;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.proto.identity.HelloRequest;
import io.tailrace.proto.identity.ListContextsRequest;
import io.tailrace.proto.identity.MembersGrpc;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls to a service whose directory has a bug. */
class MembersServiceTest {
  private static final String EXPLAINED =
      "INTERNAL: internal error: java.lang.IllegalStateException: a bug";

  private TestingZooKeeper zooKeeper;
  private Leadership leadership;
  private RpcServer server;
  private ManagedChannel channel;

  @BeforeEach
  void serve(@TempDir Path dir) throws IOException {
    zooKeeper = new TestingZooKeeper(dir);
    Keyring keyring = new Keyring(ControllerFolder.secretsIn(dir).orElseThrow());
    Revocations revocations = new Revocations(dir.resolve("revocations"));
    leadership =
        new Leadership(zooKeeper.client(), "one", Patience.DEFAULT, revocations, failure -> {});
    server =
        new RpcServer(
            new InetSocketAddress(Hosts.loopback(), 0),
            keyring.enrolController(),
            new ConnectionLimiter("The controller", ConnectionLimiter.Limits.DEFAULT),
            new Roles(revocations),
            List.of(new MembersService(leadership, keyring, "", MembersServiceTest::bug)));
    leadership.start("127.0.0.1", server.port());
    leadership.awaitDecided(Duration.ofMinutes(1));
    Credentials admin = keyring.authority().enrol(Role.ADMIN, "ana");
    channel = Rpc.dial("127.0.0.1:" + server.port(), admin.sslContextForControllers());
  }

  @AfterEach
  void stop() throws Exception {
    channel.shutdownNow();
    leadership.close();
    server.stop();
    zooKeeper.close();
  }

  @Test
  void anInternalErrorInAReadIsExplained() {
    assertThatThrownBy(() -> members().hello(HelloRequest.getDefaultInstance()))
        .hasMessage(EXPLAINED);
  }

  @Test
  void anInternalErrorOnTheLeadersThreadIsExplained() {
    assertThatThrownBy(() -> members().listContexts(ListContextsRequest.getDefaultInstance()))
        .hasMessage(EXPLAINED);
  }

  private MembersGrpc.MembersBlockingStub members() {
    return MembersGrpc.newBlockingStub(channel);
  }

  private static Directory bug() {
    throw new IllegalStateException("a bug");
  }
}
