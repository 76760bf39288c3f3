package io.tailrace.topology.flume;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.topology.model.Node;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.read.UnreadableException;
import io.tailrace.topology.text.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Reads a Flume file, an agent to a node. What it returns is whole only if it reported no error.
 */
public final class FlumeReader {
  private static final Set<String> LISTS = Set.of("sources", "channels", "sinks");

  private FlumeReader() {}

  public static Topology readAll(String text, Problems problems) {
    List<Property> properties = PropertyLines.parse(text);
    Set<String> agents = agentsOf(properties);
    for (Property property : properties) {
      String agent = agentOf(property);
      if (!agents.contains(agent)) {
        problems.warning(
            property.line(),
            () ->
                "%s belongs to no agent, and is ignored%s"
                    .formatted(quoted(property.key()), Suggestions.hint(agent, agents)));
      }
    }
    return read(properties, agents, problems);
  }

  public static Topology readAgent(String text, String agent, Problems problems) {
    List<Property> properties = PropertyLines.parse(text);
    Set<String> agents = agentsOf(properties);
    if (!agents.contains(agent)) {
      throw new UnreadableException(
          0, "there is no agent " + quoted(agent) + "; the file has " + String.join(", ", agents));
    }
    return read(properties, Set.of(agent), problems);
  }

  private static Topology read(List<Property> properties, Set<String> agents, Problems problems) {
    Map<String, Property> latest = new HashMap<>();
    for (Property property : properties) {
      if (!agents.contains(agentOf(property))) {
        continue;
      }
      if (property.hasNoBreakSpace()) {
        problems.warning(
            property.line(), "a no-break space on this line does not count as a space");
      }
      Property earlier = latest.put(property.key(), property);
      if (earlier != null && !earlier.value().equals(property.value())) {
        problems.warning(
            property.line(), property.key() + ": overrides the value on line " + earlier.line());
      }
    }
    latest.values().removeIf(property -> property.value().isEmpty());
    Keys all = new Keys("", latest, problems);
    List<Node> nodes = new ArrayList<>();
    agents.forEach(agent -> nodes.add(new AgentReader(agent, all.split(agent), problems).read()));
    all.finish();
    return new Topology(agents.iterator().next(), Topology.Format.FLUME, nodes);
  }

  private static Set<String> agentsOf(List<Property> properties) {
    Set<String> agents = new LinkedHashSet<>();
    for (Property property : properties) {
      String[] parts = property.key().split("\\.", 2);
      if (parts.length == 2 && LISTS.contains(parts[1]) && !property.value().isEmpty()) {
        agents.add(parts[0]);
      }
    }
    if (agents.isEmpty()) {
      throw new UnreadableException(
          0, "the file defines no agent; a Flume file has lines such as 'a1.sources = r1'");
    }
    if (agents.size() > Topology.MOST_NODES) {
      throw new UnreadableException(0, "there are more than " + Topology.MOST_NODES + " agents");
    }
    return agents;
  }

  private static String agentOf(Property property) {
    return property.key().split("\\.", 2)[0];
  }
}
