package io.tailrace.cli.rollout;

import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.file.TopologyArgument;
import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.console.Words;
import io.tailrace.proto.control.Diff;
import io.tailrace.proto.control.TopologyFile;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ctl diff}. */
@Command(
    name = "diff",
    description = {
      "Shows what applying a file would change, restart and leave to drain.",
      "Exits with 0 if nothing would change, 1 if something would, and 2 on an error."
    },
    exitCodeOnExecutionException = 2,
    footer = {"%nExample:", "  ctl diff topology.yaml"})
public final class DiffCommand implements Callable<Integer> {
  @Mixin private TopologyArgument topology;
  @Mixin private ContextOption context;
  @Mixin private Output output;

  @Override
  public Integer call() {
    TopologyFile file = topology.read(output);
    try (ControllerClient client = context.connect()) {
      Diff diff = client.slowCall(stub -> stub.getDiff(file));
      output.json(diff);
      output.lines(DiffView.lines(diff));
      if (diff.getMistakesCount() > 0) {
        throw new CommandException(
            Words.listed("an apply would be refused:", diff.getMistakesList(), 20));
      }
      return diff.getNodesCount() == 0 ? 0 : 1;
    }
  }
}
