package io.tailrace.cli.client;

import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.Defaults;
import io.tailrace.console.CommandException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The {@code --context} option. Mix it into every command that calls a controller. */
public final class ContextOption {
  @Option(
      names = "--context",
      paramLabel = "FILE",
      defaultValue = "${env:TAILRACE_CONTEXT}",
      description =
          "The cluster's context file. Default: $TAILRACE_CONTEXT, or that of a controller"
              + " started here without --dir.")
  private @Nullable String file;

  public ControllerClient connect() {
    return new ControllerClient(this::chosen);
  }

  private Path chosen() {
    if (file != null && !file.isEmpty()) {
      return Path.of(file);
    }
    Path local = Defaults.controllerDir().resolve(ContextFile.NAME);
    if (Files.notExists(local)) {
      throw new CommandException(
          "no cluster chosen: set TAILRACE_CONTEXT to a context.yaml, or use --context");
    }
    return local;
  }
}
