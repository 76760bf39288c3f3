package io.tailrace.cli.file;

import io.tailrace.console.Output;
import io.tailrace.proto.control.TopologyFile;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** A YAML file and its {@code --var} options. Mix it into every command that takes one. */
public final class TopologyArgument {
  @Parameters(paramLabel = "FILE", description = "The topology, in YAML.")
  private Path file;

  @Mixin private VarOption vars;

  /**
   * The file, once it has been found valid. Warnings go to standard error.
   *
   * @throws CommandException with every mistake, if it is not valid
   */
  public TopologyFile read(Output output) {
    return TopologyText.of(file, vars.values(), output).file();
  }
}
