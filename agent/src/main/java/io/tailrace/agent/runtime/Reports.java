package io.tailrace.agent.runtime;

import io.tailrace.agent.health.Health;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.state.Stage;

/** Turns components' health into reports. */
final class Reports {
  private Reports() {}

  /**
   * @param settled false while the health is still that of the component before the last change
   */
  static ComponentReport.Builder of(
      Health health, ComponentReport.Kind kind, Stage stage, boolean settled) {
    ComponentReport.Builder report = health.report().setKind(kind);
    if (stage == Stage.DRAINING) {
      report.setState(ComponentReport.State.DRAINING);
    } else if (!settled) {
      report.setState(ComponentReport.State.STARTING).clearProblems();
    }
    return report;
  }

  /** One report for a sink and the channel that is only its own. */
  static ComponentReport merge(ComponentReport sink, ComponentReport channel) {
    ComponentReport.Builder merged =
        sink.toBuilder()
            .addAllProblems(channel.getProblemsList())
            .addAllNotices(channel.getNoticesList())
            .addAllGaps(channel.getGapsList());
    channel
        .getMetricsMap()
        .forEach(
            (name, value) -> merged.putMetrics(name, value + sink.getMetricsOrDefault(name, 0)));
    if (channel.getState() == ComponentReport.State.FAILING) {
      merged.setState(ComponentReport.State.FAILING);
    }
    return merged.build();
  }
}
