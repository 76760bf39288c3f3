package io.tailrace.cli.rollout;

import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.client.TopologyName;
import io.tailrace.console.Output;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.proto.control.SteerRequest;
import io.tailrace.proto.control.SteerRequest.Action;
import io.tailrace.proto.control.TopologyRequest;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ctl rollout}. */
@Command(
    name = "rollout",
    description = "Shows and steers the rollout that is under way.",
    subcommands = {
      RolloutCommand.Show.class,
      RolloutCommand.Pause.class,
      RolloutCommand.Resume.class,
      RolloutCommand.Abort.class
    },
    footer = {"%nExample:", "  ctl rollout status --wait"})
public final class RolloutCommand {
  /** What the four have in common. */
  abstract static class Subcommand implements Callable<Integer> {
    @Mixin TopologyName topology;
    @Mixin ContextOption context;
    @Mixin Output output;

    abstract int run(ControllerClient client);

    @Override
    public Integer call() {
      try (ControllerClient client = context.connect()) {
        return run(client);
      }
    }

    RolloutProgress steer(ControllerClient client, Action action) {
      return client.call(
          stub ->
              stub.steerRollout(
                  SteerRequest.newBuilder()
                      .setTopology(topology.name())
                      .setAction(action)
                      .build()));
    }

    int say(RolloutProgress progress, String what) {
      output.json(progress);
      output.say("The rollout of " + RolloutText.subject(progress) + " " + what);
      return 0;
    }
  }

  @Command(
      name = "status",
      description = "Shows how far the latest rollout is. Exits with 1 if it failed.",
      footer = {"%nExample:", "  ctl rollout status weblogs --wait"})
  static final class Show extends Subcommand {
    @Option(names = "--wait", description = "Follow it to its end, as 'ctl apply' does.")
    private boolean wait;

    @Override
    int run(ControllerClient client) {
      RolloutProgress progress =
          client.call(
              stub ->
                  stub.getRollout(
                      TopologyRequest.newBuilder().setTopology(topology.name()).build()));
      Rollouts rollouts = new Rollouts(client, output);
      if (wait && RolloutText.isActive(progress)) {
        return rollouts.run(stub -> RolloutFollower.watch(stub, progress), true);
      }
      output.json(progress);
      output.say(RolloutText.overview(progress));
      if (!RolloutText.isActive(progress)) {
        rollouts.conclude(progress);
      }
      return 0;
    }
  }

  @Command(
      name = "pause",
      description = "Starts no further wave. A failure of the last one still rolls back.",
      footer = {"%nExample:", "  ctl rollout pause weblogs"})
  static final class Pause extends Subcommand {
    @Override
    int run(ControllerClient client) {
      return say(steer(client, Action.PAUSE), "is paused.");
    }
  }

  @Command(
      name = "resume",
      description = "Goes on with a paused rollout.",
      footer = {"%nExample:", "  ctl rollout resume weblogs"})
  static final class Resume extends Subcommand {
    @Override
    int run(ControllerClient client) {
      return say(steer(client, Action.RESUME), "goes on.");
    }
  }

  @Command(
      name = "abort",
      description = "Takes the change back from the hosts that have it, and waits for that.",
      footer = {"%nExample:", "  ctl rollout abort weblogs"})
  static final class Abort extends Subcommand {
    @Override
    int run(ControllerClient client) {
      RolloutProgress turned = steer(client, Action.ABORT);
      return new Rollouts(client, output)
          .undoing()
          .run(stub -> RolloutFollower.watch(stub, turned), true);
    }
  }
}
