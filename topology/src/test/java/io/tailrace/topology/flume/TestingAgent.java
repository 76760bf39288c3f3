package io.tailrace.topology.flume;

import static io.tailrace.topology.TestingFiles.flume;
import static io.tailrace.topology.TestingFiles.plans;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.Reading;
import java.util.ArrayList;
import java.util.List;

/** A small valid agent, with some keys replaced or added. */
final class TestingAgent {
  private static final List<String> BASE =
      List.of(
          "sources = r",
          "channels = c",
          "sinks = k",
          "sources.r.type = netcat",
          "sources.r.bind = localhost",
          "sources.r.port = 1",
          "sources.r.channels = c",
          "channels.c.type = memory",
          "sinks.k.type = logger",
          "sinks.k.channel = c");

  private TestingAgent() {}

  /** Reads the agent {@code a} with these lines, which semicolons separate. */
  static Reading with(String changes) {
    List<String> lines = new ArrayList<>(BASE);
    for (String change : changes.split(";")) {
      String key = change.split("=")[0].strip();
      lines.removeIf(line -> line.split("=")[0].strip().equals(key));
      lines.add(change.strip());
    }
    return flume("a." + String.join("\na.", lines));
  }

  static Plan cleanPlan(String changes) {
    Reading reading = with(changes);
    assertThat(reading.problems()).isEmpty();
    return plans(reading).get("a");
  }
}
