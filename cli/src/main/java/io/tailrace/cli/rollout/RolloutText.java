package io.tailrace.cli.rollout;

import io.tailrace.console.Words;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.topology.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A rollout in words. */
final class RolloutText {
  private static final int MOST_FAULTS = 10;

  private RolloutText() {}

  static String opening(RolloutProgress progress) {
    Rollout rollout = progress.getRollout();
    if (rollout.getRevision() == 0) {
      return "Deleting " + progress.getTopology();
    }
    return rollout.getRevision() == rollout.getEarlierRevision()
        ? subject(progress) + " is unchanged; checking its nodes"
        : "Applying " + subject(progress);
  }

  static String step(NodeStatus node) {
    return switch (node.getState()) {
      case DOWN -> "waiting for it to connect";
      case BEHIND -> "updating";
      case HEALTHY -> "running";
      default -> Words.of(node.getState());
    };
  }

  static List<String> success(RolloutProgress progress) {
    List<String> lines = new ArrayList<>();
    lines.add(
        progress.getRollout().getRevision() == 0
            ? progress.getTopology() + " is deleted."
            : subject(progress) + " is running.");
    for (NodeStatus node : progress.getNodesList()) {
      if (node.getState() == NodeStatus.State.LEAVING) {
        lines.add(node.getAgent() + " " + node.getDetail() + ".");
      } else if (node.getState() == NodeStatus.State.DRAINING) {
        lines.add(node.getAgent() + " is draining; see 'ctl status'.");
      } else if (node.getState() == NodeStatus.State.FAILING) {
        lines.add(node.getAgent() + " is failing; see 'ctl status'.");
      }
    }
    return lines;
  }

  static String failure(RolloutProgress progress) {
    Rollout rollout = progress.getRollout();
    List<String> lines = new ArrayList<>();
    boolean undone = rollout.getPhase() == Rollout.Phase.ROLLED_BACK;
    if (rollout.getRevision() == 0) {
      lines.add(progress.getTopology() + " is deleted, but has not stopped everywhere:");
    } else {
      lines.add(subject(progress) + (undone ? " failed:" : " is in place, but not healthy:"));
    }
    List<Fault> faults = rollout.getFaultsList();
    faults.stream().limit(MOST_FAULTS).map(RolloutText::fault).forEach(lines::add);
    if (faults.size() > MOST_FAULTS) {
      lines.add("  and " + (faults.size() - MOST_FAULTS) + " more; see 'ctl status'");
    }
    if (undone) {
      lines.add(
          rollout.getEarlierRevision() == 0
              ? "It was withdrawn."
              : "Rolled back to revision " + rollout.getEarlierRevision() + ".");
    } else {
      if (has(faults, Fault.Kind.FAILING)) {
        lines.add("Events wait in the journal until this is put right.");
      }
      if (has(faults, Fault.Kind.ABSENT)) {
        lines.add("An agent that is away catches up when it connects.");
      }
    }
    return lines.stream().map(Printable::of).collect(Collectors.joining("\n"));
  }

  private static boolean has(List<Fault> faults, Fault.Kind kind) {
    return faults.stream().anyMatch(fault -> fault.getKind() == kind);
  }

  private static String fault(Fault fault) {
    String component = fault.getComponent().isEmpty() ? "" : fault.getComponent() + ": ";
    return "  " + fault.getAgent() + ": " + component + fault.getCause();
  }

  private static String subject(RolloutProgress progress) {
    return progress.getTopology() + " revision " + progress.getRollout().getRevision();
  }
}
