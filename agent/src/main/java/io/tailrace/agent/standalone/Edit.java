package io.tailrace.agent.standalone;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.plan.Plans;
import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Stream;

/** A change to a Flume file. Half a file can be valid, so this looks for signs of a missing end. */
record Edit(String before, String after) {
  /** Whether the file has lost its last line feed, or its last setting with no new one added. */
  boolean looksCutShort() {
    if (before.endsWith("\n") && !after.endsWith("\n")) {
      return true;
    }
    Properties now = settings(after);
    Optional<Properties> lastSetting =
        before.lines().map(Edit::settings).filter(line -> !line.isEmpty()).reduce((a, b) -> b);
    return settings(before).keySet().containsAll(now.keySet())
        && lastSetting.filter(last -> !now.keySet().containsAll(last.keySet())).isPresent();
  }

  /** A source or sink that runs, and that the file still lists but no longer configures. */
  Optional<String> listedWithoutSettings(Plan running, Plan next) {
    Properties now = settings(after);
    List<String> listed =
        Stream.of(".sources", ".sinks")
            .flatMap(list -> Stream.of(now.getProperty(next.getTopology() + list, "").split("\\s")))
            .toList();
    List<String> kept = names(next).toList();
    return names(running).filter(name -> listed.contains(name) && !kept.contains(name)).findFirst();
  }

  private static Stream<String> names(Plan plan) {
    return Stream.concat(Plans.sources(plan), Plans.sinks(plan)).map(Component::getName);
  }

  private static Properties settings(String text) {
    Properties settings = new Properties();
    try {
      settings.load(new StringReader(text));
    } catch (IOException | IllegalArgumentException e) {
      // A malformed escape is for the file's reader to report.
    }
    return settings;
  }
}
