package io.tailrace.agent.standalone;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tailrace.cluster.Defaults;
import io.tailrace.console.CommandException;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.Problem;
import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.plan.Planner;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One agent's part of a Flume file. */
record ConfFile(Path path, String agent) {
  private static final Logger LOG = LoggerFactory.getLogger(ConfFile.class);

  /** What the file holds now. Empty if it cannot be read, and then {@link #plan} says why. */
  String content() {
    try (InputStream in = Files.newInputStream(path)) {
      return new String(in.readNBytes(TopologyFiles.MOST_BYTES + 1), ISO_8859_1);
    } catch (IOException e) {
      return "";
    }
  }

  /**
   * Reads the file, and logs its warnings.
   *
   * @throws CommandException with one line for each problem, if the agent cannot run
   */
  Plan plan() {
    Reading reading = TopologyFiles.readFlume(path, agent);
    if (reading.topology().isEmpty()) {
      throw new CommandException(
          reading.problems().stream()
              .map(Problem::toString)
              .collect(joining("\n", "agent " + agent + " cannot run\n", "")));
    }
    reading.problems().forEach(warning -> LOG.warn("{}", warning));
    return requireNonNull(
        Planner.plan(reading.topology().get(), node -> Defaults.LOOPBACK).get(agent));
  }
}
