package io.tailrace.cli;

import static io.tailrace.cli.TestingCluster.PATIENT;
import static io.tailrace.cli.TestingCluster.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.protobuf.ByteString;
import io.tailrace.agent.managed.AgentMain;
import io.tailrace.agent.managed.ManagedAgent;
import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.Hosts;
import io.tailrace.cluster.identity.Authority;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.cluster.identity.JoinToken;
import io.tailrace.cluster.identity.Keys;
import io.tailrace.cluster.identity.Member;
import io.tailrace.cluster.identity.MembershipFile;
import io.tailrace.console.Commands;
import io.tailrace.controller.Controller;
import io.tailrace.controller.Endpoint;
import io.tailrace.controller.identity.Ensemble;
import io.tailrace.proto.identity.HelloRequest;
import io.tailrace.proto.identity.JoinRequest;
import io.tailrace.proto.identity.MembersGrpc;
import io.tailrace.proto.identity.RenewRequest;
import io.tailrace.proto.plan.Plan;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JoinTest extends ClusterTestBase {
  @BeforeEach
  void start() throws IOException {
    cluster.start(PATIENT);
  }

  @Test
  void thePrintedLineJoinsAHostAndRepeatingItUsesNothingUp() throws Exception {
    String line = line("--label", "role=web", "--label", "rack=*", "--uses", "2");

    assertThat(join(line, "a", "--name", "web1", "--label", "rack=7").exits(0).out())
        .isEqualTo("Joined as web1, with the address 127.0.0.1.\n");
    Member first = member("a");
    assertThat(join(line, "a").exits(0).out()).startsWith("Already joined as web1");

    assertThat(member("a")).isEqualTo(first);
    assertThat(Authority.grantIn(credentials("a").certificate()).getLabelsMap())
        .isEqualTo(Map.of("role", "web", "rack", "7"));
    assertThat(Files.getPosixFilePermissions(dir.resolve("a").resolve(MembershipFile.NAME)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    assertThat(cluster.ctl("token", "list").exits(0).out())
        .contains("1 of 2", "rack=*,role=web")
        .doesNotContain(JoinToken.findIn(line).orElseThrow().secret());

    Path saved = Files.writeString(dir.resolve("token"), "\uFEFF" + line.split(" ")[4] + " \r\n");
    String fromFile = line.replaceFirst("--token .*", "--token-file " + saved);
    join(fromFile, "b", "--name", "web2").exits(0);
    assertThat(join(line, "c", "--name", "web3").exits(1).err()).contains("used up");
    join(line, "b").exits(0);
  }

  @Test
  void aJoinWhoseAnswerWasLostCanBeRepeatedWithItsUsedUpToken() throws Exception {
    String line = line("--name", "web1");
    join(line, "a", "--label", "no=such").exits(1);
    Path pending = dir.resolve("a/membership.pending");
    byte[] key = Files.readAllBytes(pending);
    join(line, "a").exits(0);
    Member first = member("a");

    Files.delete(dir.resolve("a").resolve(MembershipFile.NAME));
    Files.write(pending, key);
    join(line, "a").exits(0);

    assertThat(member("a")).isEqualTo(first);
  }

  @Test
  void aTokenGivesOnlyWhatItSaysAndOnlyWhileItLasts() throws Exception {
    String line = line("--label", "role=web", "--label", "rack=*");
    String named = line("--name", "web1").replace(" --name web1", "");
    String brief = line("--ttl", "1ms");
    String revoked = line();
    cluster.ctl("token", "revoke", JoinToken.findIn(revoked).orElseThrow().id()).exits(0);
    JoinToken token = JoinToken.findIn(line).orElseThrow();

    assertThat(refusal(line, "--label", "role=db")).contains("does not allow the label role=db");
    assertThat(refusal(line, "--label", "dc=east")).contains("does not allow the label dc=east");
    assertThat(refusal(line, "--label", "rack=../x")).contains("is not a value for the label");
    assertThat(refusal(named)).contains("only for the name 'web1'");
    assertThat(refusal(brief)).contains("the token expired at");
    assertThat(refusal(revoked)).contains("mistyped, revoked");
    assertThat(refusal(line.replace(token.secret(), "0".repeat(32)))).contains("mistyped");
    assertThat(refusal(line.replace(token.pin(), "0".repeat(32))))
        .contains("not from this cluster");
    assertThat(refusal(line.substring(0, line.length() - 1))).contains("no whole token");
    assertThat(cluster.ctl("token", "list").exits(0).out()).doesNotContain("1 of");
    assertThat(cluster.ctl("token", "create", "--ttl", "soon").exits(1).err()).contains("--ttl");
    assertThat(cluster.ctl("token", "create", "--uses", "0").exits(1).err()).contains("--uses");
  }

  @Test
  void aNameInUseIsTakenOnlyExplicitlyAndThatRevokesTheOldHost() throws Exception {
    cluster.startAgent("node1");
    cluster.startAgent("node2");
    cluster.apply(FIRST).exits(0);
    Credentials old = MembershipFile.in(cluster.stateDir("node1")).orElseThrow().credentials();
    assertThat(node2.plans().toString()).contains(old.member().identity());
    String plain = line("--name", "node1");
    String replacing = line("--name", "node1", "--replace");

    for (String line : List.of(plain, plain + " --replace", replacing.replace(" --replace", ""))) {
      assertThat(join(line, "new").exits(1).err()).contains("belongs to another host", "--replace");
    }
    join(replacing, "new").exits(0);

    assertThat(member("new").identity()).isNotEqualTo(old.member().identity());
    assertThatThrownBy(() -> cluster.members(old).renew(RenewRequest.getDefaultInstance()))
        .hasMessageContaining("has been revoked");
    eventually().until(() -> !node2.plans().toString().contains(old.member().identity()));
    TestingPlanRunner fresh = new TestingPlanRunner("fresh", cluster.changes);
    cluster.startAgent(cluster.options("node1", dir.resolve("new")), fresh);
    eventually().until(() -> fresh.setting("port").equals("4141"));
    cluster.apply(SECOND).exits(0);
    assertThat(fresh.setting("port")).isEqualTo("4242");
    assertThat(node1.setting("port")).isEqualTo("4141");
  }

  @Test
  void aKeyThatTheHostDoesNotHoldAndAStreamOfWrongTokensAreRefused() throws IOException {
    JoinToken token = JoinToken.findIn(line()).orElseThrow();
    MembersGrpc.MembersBlockingStub stranger =
        MembersGrpc.newBlockingStub(cluster.dial(token.sslContext()));
    JoinRequest borrowed =
        JoinRequest.newBuilder()
            .setToken(token.text())
            .setName("web1")
            .setPublicKey(ByteString.copyFrom(Keys.generate().getPublic().getEncoded()))
            .setProof(
                ByteString.copyFrom(Keys.sign(Keys.generate().getPrivate(), token.challenge())))
            .build();
    JoinRequest wrong = borrowed.toBuilder().setToken("wrong").build();

    assertThatThrownBy(() -> stranger.join(borrowed))
        .hasMessageContaining("not signed with the key");
    for (int attempt = 0; attempt < 20; attempt++) {
      assertThatThrownBy(() -> stranger.join(wrong)).hasMessageContaining("mistyped");
    }
    assertThatThrownBy(() -> stranger.join(wrong)).hasMessageContaining("too many wrong tokens");
  }

  @Test
  void anAgentRenewsADayOldCertificateAndOneThatExpiredJoinsAgainAsItself() throws Exception {
    Instant now = Instant.now();
    cluster.enrol("node1", cluster.stateDir("node1"), Map.of(), now.minus(Duration.ofDays(2)));
    cluster.enrol("node2", dir.resolve("off"), Map.of(), now.minus(Duration.ofDays(2)));
    Member before = member("off");
    cluster.members(credentials("off")).hello(HelloRequest.getDefaultInstance());
    cluster.age(dir.resolve("off"), Duration.ofDays(91));

    cluster.startAgent("node1");
    eventually().until(() -> !credentials("agents/node1").isDueForRenewal());
    join(line(), "off").exits(0);

    assertThat(credentials("off").isDueForRenewal()).isFalse();
    assertThat(member("off")).isEqualTo(before);
  }

  @Test
  void statusWarnsMonthsBeforeAnAgentsCertificateExpires() throws IOException {
    cluster.startAgent("node2");
    Instant issued = Instant.now().minus(Duration.ofDays(31).plusHours(1));
    cluster.enrol("node1", cluster.stateDir("node1"), Map.of(), issued);
    cluster.members(credentials("agents/node1")).hello(HelloRequest.getDefaultInstance());
    CtlRun apply = cluster.apply(FIRST);
    cluster.awaitStatus(1, "its hops will stop in 58d");

    cluster.startAgent("node1");
    apply.exits(0);
    eventually().until(() -> !cluster.ctl("status").out().contains("certificate"));
  }

  @Test
  void aForgottenHostCanNeitherRenewNorUseItsOldTokenButJoinsAfreshWithANewOne()
      throws IOException {
    String line = line("--name", "web1");
    join(line, "a").exits(0);
    Credentials old = credentials("a");

    cluster.ctl("agents", "forget", "web1").exits(0);
    cluster.stopController();
    cluster.startController();

    assertThatThrownBy(() -> cluster.members(old).renew(RenewRequest.getDefaultInstance()))
        .hasMessageContaining("has been revoked");
    assertThat(join(line, "a").exits(1).err()).contains("used up");
    assertThat(join(line(), "a").exits(0).out()).contains("Joined as web1", "restart it");
    assertThat(member("a")).isNotEqualTo(old.member());
    assertThat(credentials("a").key()).isNotEqualTo(old.key());
  }

  @Test
  void whatRootWritesBelongsToTheOwnerOfTheFolderAbove() throws IOException {
    assumeTrue(System.getProperty("user.name").equals("root"));
    UserPrincipal service =
        dir.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("12345");
    Files.setOwner(Files.createDirectory(dir.resolve("lib")), service);

    join(line("--name", "web1"), "lib/agent").exits(0);

    try (Stream<Path> written = Files.walk(dir.resolve("lib"))) {
      assertThat(written)
          .hasSize(3)
          .allSatisfy(path -> assertThat(Files.getOwner(path)).isEqualTo(service));
    }
  }

  @Test
  void aGivenAddressOutlastsAJoinThatGivesNone() {
    String line = line("--name", "web1");
    join(line, "a", "--address", "web1.example.org").exits(0);

    join(line, "a").exits(0);

    assertThat(join(line, "a").exits(0).out()).contains("the address web1.example.org.");
    assertThat(join(line, "a", "--address", "other").exits(0).out()).contains("address other.");
  }

  @Test
  void aHostThatCannotReachTheAdvertisedZooKeeperIsToldSo() throws IOException {
    String line = line("--name", "web1");
    cluster.stopController();
    Endpoint elsewhere =
        new Endpoint(Hosts.loopback(), "127.0.0.9", ConnectionLimiter.Limits.DEFAULT);
    cluster.own(
        Controller.start(
            new Controller.Options(
                cluster.controllerDir(), elsewhere, 0, new Ensemble(null, null), 0, PATIENT)));

    assertThat(join(line, "a").exits(1).err())
        .contains("cannot reach ZooKeeper at 127.0.0.9:", "--advertise");
  }

  @Test
  void aTokenWithNoNameReplacesOnlyAHostWhoseLabelsItGives() throws IOException {
    cluster.startAgent("node1", Map.of("role", "web", "rack", "7"));
    cluster.awaitConnected(1);
    cluster.ctl("agents", "label", "node1", "role=db").exits(0);
    cluster.join("bare", dir.resolve("bare"), Map.of());
    String web = line("--replace", "--label", "role=web", "--label", "rack=*");

    for (String line : List.of(web, line("--replace"))) {
      assertThat(join(line, "a", "--name", "node1").exits(1).err()).contains("other labels");
    }
    assertThat(join(web, "a", "--name", "bare").exits(1).err()).contains("other labels");
    join(line("--replace", "--label", "role=db", "--label", "rack=*"), "a", "--name", "node1")
        .exits(0);
  }

  @Test
  void aHostThatMovesToAnotherClusterDropsItsPlansOnce() throws Exception {
    cluster.startAgent("node1");
    cluster.startAgent("node2");
    cluster.apply(FIRST).exits(0);
    cluster.stopAgent("node1");
    TestingCluster next = cluster.own(new TestingCluster(dir.resolve("next")));
    next.start(PATIENT);
    Path state = cluster.stateDir("node1");
    next.join("node1", state, Map.of());
    Plan plan = node2.plans().get(0);

    try (ManagedAgent unused = next.startAgent(next.options("node1", state), node1)) {
      assertThat(node1.plans()).isEmpty();
      node1.apply(plan, false);
    }

    next.startAgent(next.options("node1", state), node1);
    assertThat(node1.plans()).containsExactly(plan);
  }

  @Test
  void aRefusedAgentWithNoPlansEndsWithTheCodeThatIsNotRestarted() throws IOException {
    cluster.startAgent("node1");
    cluster.awaitConnected(1);
    Path copy = cluster.stateDir("copy");
    for (String file : List.of("identity", MembershipFile.NAME)) {
      Files.copy(cluster.stateDir("node1").resolve(file), copy.resolve(file));
    }

    CtlRun run =
        CtlRun.start(
            Commands.of(new AgentMain()),
            "run",
            "--state-dir",
            copy.toString(),
            "--policy",
            dir + "/etc/policy.yaml");

    assertThat(run.exits(2).err()).contains("refused by the controller");
  }

  private String line(String... options) {
    String[] words =
        Stream.concat(Stream.of("token", "create"), Stream.of(options)).toArray(String[]::new);
    return cluster.ctl(words).exits(0).out().strip();
  }

  private CtlRun join(String line, String folder, String... more) {
    List<String> words = new ArrayList<>(List.of(line.split(" ")));
    assertThat(words.remove(0)).isEqualTo("tailrace-agent");
    words.addAll(List.of("--state-dir", dir.resolve(folder).toString()));
    words.addAll(List.of(more));
    return CtlRun.start(Commands.of(new AgentMain()), words.toArray(String[]::new));
  }

  private String refusal(String line, String... more) {
    String refusal = join(line + " --name other", "refused", more).exits(1).err();
    assertThat(dir.resolve("refused").resolve(MembershipFile.NAME)).doesNotExist();
    assertThat(refusal).hasLineCount(1).doesNotContainPattern("[0-9a-f]{32}");
    return refusal;
  }

  private Credentials credentials(String folder) throws IOException {
    return MembershipFile.in(dir.resolve(folder)).orElseThrow().credentials();
  }

  private Member member(String folder) throws IOException {
    return credentials(folder).member();
  }
}
