package io.tailrace.cli;

import static io.tailrace.cli.TestingCluster.PATIENT;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.proto.health.ComponentReport.Kind;
import java.io.IOException;
import org.junit.jupiter.api.Test;

/** Which hosts of a group a tap takes, where none is named. */
class TapChoiceTest extends FleetTestBase {
  @Test
  void aSinkThatSendsToAGroupIsTappedWhereItHasSentTheMost() throws IOException {
    host("web4").decoration =
        report -> report.getKind() == Kind.SINK ? report.putMetrics("events_out", 100) : report;
    startShop(PATIENT, 4, 2);

    // These hosts have no data path, so each one that is asked says that it has nothing to tap.
    assertThat(cluster.ctl("tap", "web.out").exits(1).err())
        .contains("web1", "web2", "web4")
        .doesNotContain("web3");
  }
}
