package io.tailrace.cli.rollout;

import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.client.TopologyName;
import io.tailrace.console.Output;
import io.tailrace.console.Table;
import io.tailrace.console.Words;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.control.History;
import io.tailrace.proto.control.TopologyRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ctl history}. */
@Command(
    name = "history",
    description = "Lists a topology's changes, newest first: who, when and why.",
    footer = {"%nExample:", "  ctl history weblogs"})
public final class HistoryCommand implements Callable<Integer> {
  @Mixin private TopologyName topology;
  @Mixin private ContextOption context;
  @Mixin private Output output;

  @Override
  public Integer call() {
    try (ControllerClient client = context.connect()) {
      History history =
          client.call(
              stub ->
                  stub.getHistory(
                      TopologyRequest.newBuilder().setTopology(topology.name()).build()));
      Table table = new Table("REVISION", "FROM", "WHEN", "WHO", "RESULT", "MESSAGE");
      history.getRolloutsList().forEach(rollout -> add(table, rollout));
      output.json(history);
      output.lines(table.lines());
      output.line("");
      output.line(
          history.getTopology()
              + (history.getRevision() == 0
                  ? " is deleted."
                  : " is at revision " + history.getRevision() + "."));
      return 0;
    }
  }

  private static void add(Table table, Rollout rollout) {
    table.row(
        rollout.getRevision() == 0 ? "deleted" : Integer.toString(rollout.getRevision()),
        rollout.getEarlierRevision() == 0 ? "-" : Integer.toString(rollout.getEarlierRevision()),
        Words.time(rollout.getStartedMillis()),
        rollout.getAuthor(),
        RolloutText.phase(rollout),
        rollout.getMessage());
    if (!rollout.getAbortedBy().isEmpty()) {
      table.note("aborted by " + rollout.getAbortedBy());
    }
    rollout.getFaultsList().stream()
        .limit(1)
        .forEach(fault -> table.note(RolloutText.fault(fault)));
  }
}
