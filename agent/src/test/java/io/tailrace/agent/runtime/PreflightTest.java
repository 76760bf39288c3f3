package io.tailrace.agent.runtime;

import static io.tailrace.agent.testing.PlanParts.apply;
import static io.tailrace.agent.testing.PlanParts.channel;
import static io.tailrace.agent.testing.PlanParts.files;
import static io.tailrace.agent.testing.PlanParts.hop;
import static io.tailrace.agent.testing.PlanParts.plan;
import static io.tailrace.agent.testing.PlanParts.recorder;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.agent.source.taildir.TaildirProbe;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import io.tailrace.proto.control.Finding;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Peer;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.plan.Senders;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.setting.Values;
import java.io.IOException;
import java.net.ConnectException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PreflightTest {
  @AutoClose private final Fleet fleet = new Fleet();
  private final int port = Loopback.freePort();
  private final int closedPort = Loopback.freePort();
  private final TestingAgent agent = fleet.agent();

  @Test
  void aSoundPlanHasNoFindingAndLeavesNoTrace() throws Exception {
    Path store = Files.createDirectories(fleet.file("store"));

    assertThat(check(sinking(files("out", store + "/not/yet/%Y")))).isEmpty();

    assertThat(store).isEmptyDirectory();
    assertThat(agent.runtime().report()).isEmpty();
    assertThat(agent.stateDir().resolve("topology-test")).doesNotExist();
    apply(agent, sinking(recorder("out"))).awaitHealthy();
  }

  @Test
  void aTakenPortIsFound() throws Exception {
    try (ServerSocket taken = new ServerSocket(0)) {
      assertThat(check(plan(taken.getLocalPort(), channel("out", recorder("out")))))
          .singleElement()
          .asString()
          .startsWith("node.in: cannot listen");
    }
    apply(agent, sinking(recorder("out")));
    assertThat(check(sinking(recorder("out")))).isEmpty();
    assertThat(check(sinking(recorder("out")).setTopology("other")))
        .singleElement()
        .asString()
        .contains("the source node.in of the topology test");
  }

  @Test
  void aPortThatIsOnlyTriedRefusesEveryClient() throws Exception {
    FutureTask<Void> checks =
        new FutureTask<>(
            () -> {
              for (int round = 0; round < 200; round++) {
                assertThat(check(sinking(recorder("out")))).isEmpty();
              }
              return null;
            });
    new Thread(checks).start();

    do {
      assertThatThrownBy(() -> new Socket(Loopback.HOST, port).close())
          .isInstanceOf(ConnectException.class);
    } while (!checks.isDone());
    checks.get();
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "/below/it"})
  void aFileInTheWayIsFound(String below) throws Exception {
    Path file = Files.createFile(fleet.file("file"));

    assertThat(check(sinking(files("out", file + below))))
        .singleElement()
        .asString()
        .startsWith("node.out: ")
        .contains(file.toString(), "file");
  }

  @Test
  void onlyAManagedReceiverMayRefuse() throws Exception {
    Peer peer = Peer.newBuilder().setAgent("collector").build();

    assertThat(check(sinking(hop("out", closedPort).setPeer(peer)))).isEmpty();
    assertThat(check(sinking(hop("out", closedPort))))
        .singleElement()
        .asString()
        .startsWith("node.out: cannot connect");
    assertThat(
            check(
                sinking(
                    hop("out", closedPort)
                        .setPeer(peer)
                        .putSettings("host", Values.of("nowhere.invalid")))))
        .singleElement()
        .asString()
        .startsWith("node.out: ")
        .contains("does not resolve");
  }

  @Test
  void aFindingIsAdvisoryBesideASinkThatWorks() throws Exception {
    assertThat(check(sinking(hop("a", closedPort), recorder("b"))))
        .singleElement()
        .asString()
        .startsWith("advisory node.a");
    assertThat(check(sinking(hop("a", closedPort), hop("b", closedPort))))
        .hasSize(2)
        .noneMatch(finding -> finding.startsWith("advisory"));
  }

  @Test
  void anOutageBlocksNoUnrelatedChange() throws Exception {
    apply(agent, sinking(hop("out", closedPort))).awaitProblem("out", "cannot connect");

    assertThat(
            check(
                plan(
                    port,
                    channel("out", hop("out", closedPort)),
                    channel("more", recorder("more")))))
        .isEmpty();
  }

  @Test
  void aPlanThatCannotRunIsNotProbed() throws Exception {
    assertThat(check(sinking(hop("out", closedPort).putSettings("colour", Values.of("red")))))
        .singleElement()
        .asString()
        .contains("does not have the setting");
  }

  @Test
  void anAmbiguousRenameIsFound() throws Exception {
    String node = "sources: {%s: {type: netcat, port: %d%s}}\nsinks: {out: {type: logger}}";
    agent.apply(node, "in", port, "");

    assertThat(check(TestingAgent.plan(node, "other", port, ", bind: 127.0.0.2").toBuilder()))
        .singleElement()
        .asString()
        .contains("renamedFrom");
  }

  @Test
  void anUnreadableLogIsFoundAndAMissingOneIsAdvisory() throws Exception {
    Path log = fleet.file("app.log");
    Plan tailing =
        TestingAgent.plan(
            "sources: {in: {type: taildir, paths: ['%s']}}\nsinks: {out: {type: logger}}", log);
    try (AgentRuntime runtime = AgentRuntime.open(fleet.file("real"), "host")) {
      assertThat(runtime.check(tailing)).singleElement().matches(Finding::getAdvisory);
      Files.createFile(log);
      assertThat(runtime.check(tailing)).isEmpty();
    }
    Disk refusing =
        new Disk() {
          @Override
          public FileChannel open(Path file) throws IOException {
            throw new AccessDeniedException(file.toString());
          }
        };
    Settings settings = Settings.of(tailing.getSources(0).getSource());
    assertThatThrownBy(() -> TaildirProbe.run(settings, refusing, 0))
        .hasMessageStartingWith("cannot read " + log + ": permission denied");
  }

  @Test
  void aChangeOfSendersIsNoChange() throws Exception {
    Plan.Builder plan = sinking(recorder("out"));
    apply(agent, plan).awaitHealthy();
    plan.getSourcesBuilder(0).setSenders(Senders.newBuilder().addIdentities("web-1"));

    assertThat(check(plan)).isEmpty();
    apply(agent, plan).awaitHealthy();

    assertThat(agent.starts("in")).isOne();
    assertThat(agent.starts("out")).isOne();
  }

  private Plan.Builder sinking(Component.Builder... sinks) {
    return plan(port, channel("out", sinks));
  }

  private List<String> check(Plan.Builder plan) throws IOException {
    return agent.start().runtime().check(plan.build()).stream()
        .map(
            found ->
                (found.getAdvisory() ? "advisory " : "")
                    + found.getComponent()
                    + ": "
                    + found.getCause())
        .toList();
  }
}
