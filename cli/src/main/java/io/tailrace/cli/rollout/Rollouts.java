package io.tailrace.cli.rollout;

import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.file.TopologyText;
import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.control.ApplyRequest;
import io.tailrace.proto.control.DeleteRequest;
import io.tailrace.proto.control.RolloutProgress;
import java.io.IOException;
import java.nio.file.Path;

/** Applies and deletes topologies, with live progress. Prints no JSON: that is the caller's. */
public final class Rollouts {
  private final ControllerClient client;
  private final Output output;

  public Rollouts(ControllerClient client, Output output) {
    this.client = client;
    this.output = output;
  }

  /**
   * Rolls out a YAML file and waits for the end, good or bad: pass that to {@link #conclude}.
   *
   * @throws CommandException if the file is refused or the controller cannot be reached
   */
  public RolloutProgress apply(Path file) throws IOException {
    ApplyRequest request =
        ApplyRequest.newBuilder()
            .setFileName(file.toString())
            .setSource(TopologyText.of(file, output))
            .build();
    return new RolloutFollower(client, output).follow(stub -> stub.apply(request));
  }

  public RolloutProgress delete(DeleteRequest request) {
    return new RolloutFollower(client, output).follow(stub -> stub.delete(request));
  }

  /**
   * Says that a rollout succeeded.
   *
   * @throws CommandException naming host, component and cause, if it did not
   */
  public void conclude(RolloutProgress end) {
    if (end.getRollout().getPhase() != Rollout.Phase.SUCCEEDED) {
      throw new CommandException(RolloutText.failure(end));
    }
    output.lines(RolloutText.success(end));
  }
}
