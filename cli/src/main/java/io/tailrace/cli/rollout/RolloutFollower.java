package io.tailrace.cli.rollout;

import com.google.common.base.Stopwatch;
import com.google.common.util.concurrent.Uninterruptibles;
import io.tailrace.cli.client.BusyException;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.client.UnreachableException;
import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.control.ControlGrpc.ControlBlockingStub;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.proto.control.WatchRolloutRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Starts a rollout and shows its progress to the end, through restarts of the controller. */
final class RolloutFollower {
  private static final Duration RECONNECT_PATIENCE = Duration.ofSeconds(60);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(300);

  private final ControllerClient client;
  private final Output output;
  private final Duration reconnectPatience;
  private final Stopwatch outage = Stopwatch.createUnstarted();
  private final Map<String, NodeStatus.State> shown = new HashMap<>();
  private @Nullable RolloutProgress latest;
  private String lastSaid = "";

  RolloutFollower(ControllerClient client, Output output) {
    this(client, output, RECONNECT_PATIENCE);
  }

  RolloutFollower(ControllerClient client, Output output, Duration reconnectPatience) {
    this.client = client;
    this.output = output;
    this.reconnectPatience = reconnectPatience;
  }

  /** Returns the rollout's last state. */
  RolloutProgress follow(Function<ControlBlockingStub, Iterator<RolloutProgress>> start) {
    while (true) {
      try {
        client.stream(stub -> latest == null ? start.apply(stub) : watch(stub, latest), this::show);
        return Objects.requireNonNull(latest);
      } catch (BusyException e) {
        say("Waiting: " + e.getMessage());
      } catch (UnreachableException e) {
        if (latest == null) {
          throw e;
        } else if (!outage.isRunning()) {
          outage.start();
        } else if (outage.elapsed().compareTo(reconnectPatience) > 0) {
          throw new CommandException(e.getMessage() + "; the rollout goes on when it is back", e);
        }
        say("Lost the controller; waiting for it");
      }
      Uninterruptibles.sleepUninterruptibly(RETRY_PAUSE);
    }
  }

  private static Iterator<RolloutProgress> watch(ControlBlockingStub stub, RolloutProgress known) {
    return stub.watchRollout(
        WatchRolloutRequest.newBuilder()
            .setTopology(known.getTopology())
            .setRollout(known.getRollout().getId())
            .build());
  }

  private void show(RolloutProgress progress) {
    Rollout rollout = progress.getRollout();
    if (latest == null) {
      say(RolloutText.opening(progress));
    }
    if (rollout.getPhase() == Rollout.Phase.ROLLING_BACK
        && (latest == null || latest.getRollout().getPhase() != rollout.getPhase())) {
      say("Rolling back");
      shown.clear();
    }
    latest = progress;
    outage.reset();
    for (NodeStatus node : progress.getNodesList()) {
      if (shown.put(node.getAgent(), node.getState()) != node.getState()) {
        output.line("  " + node.getAgent() + ": " + RolloutText.step(node));
      }
    }
  }

  private void say(String text) {
    if (!text.equals(lastSaid)) {
      output.line(text);
      lastSaid = text;
    }
  }
}
