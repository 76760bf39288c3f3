package io.tailrace.cli.rollout;

import io.tailrace.console.Words;
import io.tailrace.proto.cluster.Fault;
import io.tailrace.proto.cluster.Rollout;
import io.tailrace.proto.cluster.Rollout.Phase;
import io.tailrace.proto.control.GroupProgress;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.topology.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A rollout in words. */
public final class RolloutText {
  private static final int MOST_FAULTS = 10;

  private RolloutText() {}

  static boolean isActive(RolloutProgress progress) {
    Phase phase = progress.getRollout().getPhase();
    return phase == Phase.ROLLING_OUT || phase == Phase.ROLLING_BACK;
  }

  public static String phase(Rollout rollout) {
    return rollout.getPaused() ? "paused" : Words.of(rollout.getPhase());
  }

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

  static String wave(GroupProgress group) {
    return "wave %d: %s"
        .formatted(group.getWave(), Words.someOf(group.getWaveNamesList(), group.getWaveHosts()));
  }

  static String updated(GroupProgress group) {
    return group.getHosts() == 0
        ? "no agent has its labels yet"
        : "on " + Words.number(group.getUpdated()) + " of " + Words.count(group.getHosts(), "host");
  }

  static List<String> overview(RolloutProgress progress) {
    Rollout rollout = progress.getRollout();
    List<String> lines = new ArrayList<>();
    lines.add(
        "%s: %s; begun %s ago by %s%s"
            .formatted(
                subject(progress),
                phase(rollout),
                Words.age(System.currentTimeMillis() - rollout.getStartedMillis()),
                rollout.getAuthor(),
                rollout.getMessage().isEmpty() ? "" : ": " + rollout.getMessage()));
    if (isActive(progress)) {
      for (GroupProgress group : progress.getGroupsList()) {
        lines.add(
            "  "
                + group.getNode()
                + ": "
                + updated(group)
                + (group.getWave() > 0 ? "; " + wave(group) : ""));
      }
      progress
          .getNodesList()
          .forEach(node -> lines.add("  " + node.getAgent() + ": " + step(node)));
      lines.addAll(faults(rollout.getFaultsList(), rollout.getFaultsCount()));
      if (!progress.getWaitingFor().isEmpty()) {
        lines.add("Waiting for " + progress.getWaitingFor());
      }
    }
    return lines;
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
      } else if (node.getState() == NodeStatus.State.DRAINING
          || node.getState() == NodeStatus.State.FAILING) {
        lines.add(node.getAgent() + " is " + Words.of(node.getState()) + "; see 'ctl status'.");
      }
    }
    lines.addAll(skipped(progress.getRollout()));
    return lines;
  }

  static String failure(RolloutProgress progress) {
    Rollout rollout = progress.getRollout();
    List<String> lines = new ArrayList<>();
    List<Fault> faults = rollout.getFaultsList();
    lines.add(heading(progress) + (faults.isEmpty() ? "." : ":"));
    lines.addAll(faults(faults, faults.size()));
    if (rollout.getPhase() == Phase.REFUSED) {
      lines.add("Nothing was changed. --no-check goes ahead all the same.");
    } else if (rollout.getPhase() == Phase.ROLLED_BACK) {
      lines.add(undone(rollout));
    } else {
      if (has(faults, Fault.Kind.FAILING)) {
        lines.add("Events wait in the journal until this is put right.");
      }
      if (has(faults, Fault.Kind.ABSENT)) {
        lines.add("An agent that is away catches up when it connects.");
      }
    }
    lines.addAll(skipped(rollout));
    return lines.stream().map(Printable::of).collect(Collectors.joining("\n"));
  }

  static String undone(Rollout rollout) {
    return rollout.getEarlierRevision() == 0
        ? "It was withdrawn."
        : "Rolled back to revision " + rollout.getEarlierRevision() + ".";
  }

  static String fault(Fault fault) {
    return fault.getAgent()
        + ": "
        + (fault.getComponent().isEmpty() ? "" : fault.getComponent() + ": ")
        + fault.getCause();
  }

  static String subject(RolloutProgress progress) {
    int revision = progress.getRollout().getRevision();
    return revision == 0
        ? "the deletion of " + progress.getTopology()
        : progress.getTopology() + " revision " + revision;
  }

  private static String heading(RolloutProgress progress) {
    Rollout rollout = progress.getRollout();
    if (rollout.getPhase() == Phase.REFUSED) {
      return progress.getTopology() + " failed its checks";
    } else if (rollout.getPhase() == Phase.ROLLED_BACK) {
      return subject(progress)
          + (rollout.getAbortedBy().isEmpty()
              ? " failed"
              : " was aborted by " + rollout.getAbortedBy());
    }
    return rollout.getRevision() == 0
        ? progress.getTopology() + " is deleted, but has not stopped everywhere"
        : subject(progress) + " is in place, but not healthy";
  }

  private static List<String> skipped(Rollout rollout) {
    List<String> lines = faults(rollout.getSkippedList(), rollout.getSkippedHosts());
    if (!lines.isEmpty()) {
      lines.add(
          0,
          "It went on without "
              + Words.count(rollout.getSkippedHosts(), "host")
              + ", which will catch up:");
    }
    return lines;
  }

  private static List<String> faults(List<Fault> faults, int total) {
    List<String> lines = new ArrayList<>();
    faults.stream().limit(MOST_FAULTS).forEach(fault -> lines.add("  " + fault(fault)));
    if (total > MOST_FAULTS) {
      lines.add("  and " + Words.number(total - MOST_FAULTS) + " more");
    }
    return lines;
  }

  private static boolean has(List<Fault> faults, Fault.Kind kind) {
    return faults.stream().anyMatch(fault -> fault.getKind() == kind);
  }
}
