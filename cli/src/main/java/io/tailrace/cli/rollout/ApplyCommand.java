package io.tailrace.cli.rollout;

import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.file.TopologyArgument;
import io.tailrace.console.Output;
import io.tailrace.proto.control.ApplyRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code ctl apply}. */
@Command(
    name = "apply",
    description = {
      "Rolls out a topology, receivers first, and waits until it runs.",
      "The agents check it first. A change that stops delivery is rolled back. Once the rollout has begun, Ctrl-C stops only the waiting."
    },
    footer = {"%nExample:", "  ctl apply topology.yaml -m 'Roll files hourly'"})
public final class ApplyCommand implements Callable<Integer> {
  @Mixin private TopologyArgument topology;
  @Mixin private RolloutFlags flags;
  @Mixin private ContextOption context;
  @Mixin private Output output;

  @Override
  public Integer call() {
    ApplyRequest request =
        ApplyRequest.newBuilder()
            .setFile(topology.read(output))
            .setOptions(flags.options())
            .build();
    try (ControllerClient client = context.connect()) {
      return new Rollouts(client, output).run(stub -> stub.apply(request), flags.waits());
    }
  }
}
