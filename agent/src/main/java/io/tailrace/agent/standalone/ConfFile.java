package io.tailrace.agent.standalone;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tailrace.agent.runtime.Veil;
import io.tailrace.agent.standalone.conf.Location;
import io.tailrace.agent.standalone.conf.SecretValues;
import io.tailrace.cluster.Defaults;
import io.tailrace.console.CommandException;
import io.tailrace.console.Commands;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.Problem;
import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.flume.FlumeAgent;
import io.tailrace.topology.flume.Surroundings;
import io.tailrace.topology.plan.Planner;
import io.tailrace.topology.text.Redaction;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One agent's part of a Flume configuration. */
final class ConfFile {
  private static final Logger LOG = LoggerFactory.getLogger(ConfFile.class);

  private final List<Location> locations;
  private final String agent;
  private final Surroundings host;
  private final SecretValues secrets = new SecretValues();

  /** A valid configuration. */
  record Version(Plan plan, FlumeAgent keys) {}

  /** Later locations override earlier ones. The agent's state goes by the last. */
  ConfFile(List<Location> locations, String agent, Surroundings host) {
    this.locations = locations;
    this.agent = agent;
    this.host = host;
  }

  Location location() {
    return locations.get(locations.size() - 1);
  }

  Veil veil() {
    return secrets;
  }

  /** What it holds now. Empty if it cannot be read, and then {@link #read} says why. */
  String content() {
    try {
      return texts().stream().map(FlumeAgent.Text::content).collect(joining("\n"));
    } catch (IOException e) {
      return "";
    }
  }

  /**
   * Reads it, which runs its config filters, and logs its warnings.
   *
   * @throws CommandException with one line for each problem, if the agent cannot run
   */
  Version read() {
    String heading = "agent " + agent + " cannot run\n";
    FlumeAgent keys;
    try {
      keys = TopologyFiles.readFlume(texts(), agent, host, location().hasLookups());
    } catch (IOException e) {
      throw new CommandException(heading + Commands.describe(e), e);
    }
    secrets.learn(keys);
    Reading reading = keys.reading();
    List<String> problems =
        reading.problems().stream().map(Problem::toString).map(Redaction::of).toList();
    if (reading.topology().isEmpty()) {
      throw new CommandException(heading + String.join("\n", problems));
    }
    problems.forEach(warning -> LOG.warn("{}", warning));
    locations.forEach(ConfFile::accept);
    Map<String, Plan> plans = Planner.plan(reading.topology().get(), node -> Defaults.LOOPBACK);
    return new Version(requireNonNull(plans.get(agent)), keys);
  }

  private List<FlumeAgent.Text> texts() throws IOException {
    List<FlumeAgent.Text> texts = new ArrayList<>();
    for (Location location : locations) {
      texts.add(new FlumeAgent.Text(location.name(), location.read()));
    }
    return texts;
  }

  private static void accept(Location location) {
    try {
      location.accepted();
    } catch (IOException e) {
      LOG.warn("Cannot keep a copy of {}: {}", location.name(), Commands.describe(e));
    }
  }
}
