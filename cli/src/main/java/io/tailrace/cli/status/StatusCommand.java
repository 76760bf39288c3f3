package io.tailrace.cli.status;

import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.console.Output;
import io.tailrace.proto.control.ClusterStatus;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ctl status}. */
@Command(
    name = "status",
    description = {
      "Shows every node's health, worst first.",
      "Exits with 0 only when every node runs its current plan and is healthy."
    },
    footer = {"%nExample:", "  ctl status -o json"})
public final class StatusCommand implements Callable<Integer> {
  @Mixin private ContextOption context;
  @Mixin private Output output;

  @Override
  public Integer call() {
    try (ControllerClient client = context.connect()) {
      ClusterStatus status = client.status();
      output.json(status);
      output.lines(StatusView.lines(status));
      return status.getHealthy() ? 0 : 1;
    }
  }
}
