package io.tailrace.cli.audit;

import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.client.TopologyName;
import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.proto.audit.AckRequest;
import io.tailrace.proto.audit.AckResult;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ctl audit ack}. */
@Command(
    name = "ack",
    description =
        "Accepts gaps, so that audits can pass. They stay listed, with who accepted them and why.",
    exitCodeOnExecutionException = 2,
    footer = {
      "%nExamples:",
      "  ctl audit ack --gap 3f9c01ab72 --reason 'loaded by hand, ticket 4711'",
      "  ctl audit ack weblogs --all --agent web7 --reason 'its disk was replaced'"
    })
final class AckCommand implements Callable<Integer> {
  @Mixin private TopologyName topology;

  @Option(
      names = "--gap",
      paramLabel = "ID",
      split = ",",
      description = "A gap's id, as the audit shows it. Repeat it for more.")
  private List<String> ids = new ArrayList<>();

  @Option(names = "--all", description = "Every open gap.")
  private boolean all;

  @Option(names = "--agent", paramLabel = "NAME", description = "Only those of this agent.")
  private String agent = "";

  @Option(
      names = "--reason",
      paramLabel = "TEXT",
      required = true,
      description = "Why; it is kept with the gaps.")
  private String reason = "";

  @Mixin private ContextOption context;
  @Mixin private Output output;

  @Override
  public Integer call() {
    if (all == !ids.isEmpty()) {
      throw new CommandException("give either --gap ID, as 'ctl audit' shows it, or --all");
    }
    AckRequest request =
        AckRequest.newBuilder()
            .setTopology(topology.name())
            .addAllIds(ids)
            .setAll(all)
            .setAgent(agent)
            .setReason(reason)
            .build();
    AckResult result;
    try (ControllerClient client = context.connect()) {
      result = client.audits(stub -> stub.acknowledge(request));
    }
    output.json(result);
    output.print(AuditView.of(result));
    boolean missedHosts =
        all && result.getAbsencesList().stream().anyMatch(absence -> !absence.getMuted());
    return missedHosts || result.getUnknownIdsCount() > 0 ? 1 : 0;
  }
}
