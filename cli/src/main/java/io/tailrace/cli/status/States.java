package io.tailrace.cli.status;

import static java.util.stream.Collectors.joining;

import io.tailrace.console.Line.Tone;
import io.tailrace.console.Words;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.flow.StateCount;
import java.util.List;

/** Hosts' states, as every view shows them. */
public final class States {
  private States() {}

  /** "3 down, 997 healthy". */
  public static String counted(List<StateCount> states) {
    return states.isEmpty()
        ? "no host"
        : states.stream()
            .map(count -> Words.number(count.getHosts()) + " " + Words.of(count.getState()))
            .collect(joining(", "));
  }

  public static Tone tone(NodeStatus.State state, boolean excused) {
    if (state == NodeStatus.State.HEALTHY) {
      return Tone.PLAIN;
    }
    // The states are declared worst first, and those from LEAVING on are not ill health.
    return excused || state.getNumber() >= NodeStatus.State.LEAVING_VALUE
        ? Tone.DOUBTFUL
        : Tone.ILL;
  }
}
