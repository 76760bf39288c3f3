package io.tailrace.cli.rollout;

import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.console.Output;
import io.tailrace.proto.control.RolloutProgress;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ctl apply}. */
@Command(
    name = "apply",
    description = {
      "Rolls out a topology, receivers first, and waits until it runs.",
      "A change that fails is rolled back. Ctrl-C stops only the waiting."
    },
    footer = {"%nExample:", "  ctl apply topology.yaml"})
public final class ApplyCommand implements Callable<Integer> {
  @Parameters(paramLabel = "FILE", description = "The topology, in YAML.")
  private Path file;

  @Mixin private ContextOption context;
  @Mixin private Output output;

  @Override
  public Integer call() throws IOException {
    try (ControllerClient client = context.connect()) {
      Rollouts rollouts = new Rollouts(client, output);
      RolloutProgress end = rollouts.apply(file);
      output.json(end);
      rollouts.conclude(end);
      return 0;
    }
  }
}
