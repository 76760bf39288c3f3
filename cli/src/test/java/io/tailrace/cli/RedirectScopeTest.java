package io.tailrace.cli;

import static io.tailrace.cli.TestingCluster.PATIENT;
import static io.tailrace.cli.TestingPlanRunner.stuckSink;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A redirect or discard waits only for the hosts that it is for. */
class RedirectScopeTest extends FleetTestBase {
  private static final String SINK = "collectors.typo";

  @Test
  void anotherHostsDiscardIsNotWaitedFor() throws IOException {
    startShop(PATIENT, 1, 2);
    leaveStuck("shop", "c1");
    leaveStuck("shop", "c2");
    cluster.ctl("discard", SINK, "--agent=c2", "--no-wait").exits(0);

    assertOnlyC1IsWaitedFor("--agent=c1");
  }

  @Test
  void anotherTopologysDiscardIsNotWaitedFor() throws IOException {
    startShop(PATIENT, 1, 2);
    cluster
        .apply(SHOP.replace("shop", "blog").replace("4545", "4546").replace("/first", "/blog"))
        .exits(0);
    leaveStuck("shop", "c1");
    leaveStuck("blog", "c2");
    cluster.ctl("discard", SINK, "--topology=blog", "--no-wait").exits(0);

    assertOnlyC1IsWaitedFor("--topology=shop");
  }

  private void leaveStuck(String topology, String agent) {
    String problem = "stuck on " + agent;
    host(agent).draining.put(topology, List.of(stuckSink(SINK, problem)));
    cluster.awaitStatus(1, problem);
  }

  private void assertOnlyC1IsWaitedFor(String scope) {
    assertThat(cluster.ctl("discard", SINK, scope, "--no-wait").exits(0).out())
        .contains("c1 to drain")
        .doesNotContain("c2");
  }
}
