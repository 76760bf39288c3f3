package io.tailrace.cli.file;

import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.proto.control.TopologyFile;
import io.tailrace.topology.Problem;
import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.model.Topology;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;

/** A YAML file as it is sent to a controller, and the topology that it holds. */
public record TopologyText(TopologyFile file, Topology topology) {
  /**
   * The file, once it has been found valid. Warnings go to standard error.
   *
   * @throws CommandException with every mistake, if it is not valid
   */
  public static TopologyText of(Path file, Map<String, String> vars, Output output) {
    TopologyFiles.Loaded loaded = TopologyFiles.load(file, vars);
    Reading reading = loaded.reading();
    if (reading.topology().filter(read -> read.format() != Topology.Format.YAML).isPresent()) {
      throw new CommandException(
          file + " is a Flume file, and a cluster takes YAML; 'flume-ng agent' runs it as it is");
    }
    return new TopologyText(
        TopologyFile.newBuilder()
            .setName(file.toString())
            .setSource(loaded.text())
            .putAllVars(vars)
            .build(),
        valid(file, reading, output));
  }

  /**
   * A topology in either format. Warnings go to standard error.
   *
   * @throws CommandException with every mistake, if it is not valid
   */
  public static Topology valid(Path file, Reading reading, Output output) {
    if (reading.topology().isEmpty()) {
      throw new CommandException(
          reading.problems().stream()
              .map(Problem::toString)
              .collect(Collectors.joining("\n", file + " is not valid:\n", "")));
    }
    reading.problems().forEach(warning -> output.warn(warning.toString()));
    return reading.topology().get();
  }
}
