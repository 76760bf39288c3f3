package io.tailrace.cli.init;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import io.tailrace.cli.file.YamlScalars;
import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.console.Shell;
import io.tailrace.topology.Problem;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.component.FileRollSinkType;
import io.tailrace.topology.glob.PathPattern;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code ctl init}. */
@Command(
    name = "init",
    description = {
      "Writes a commented topology to start from.",
      "It runs on this machine as it is, with no HDFS. No file is ever overwritten."
    },
    footer = {"%nExample:", "  ctl init && ctl up topology.yaml --dir run"})
public final class InitCommand implements Callable<Integer> {
  /** What {@code -o json} prints. */
  record Written(String file, List<String> next) {}

  @Parameters(
      paramLabel = "FILE",
      arity = "0..1",
      description = "The file to write. Default: topology.yaml.")
  private Path file = Path.of("topology.yaml");

  @Mixin private Output output;

  @Override
  public Integer call() throws IOException {
    if (!file.toString().matches("(?is).*\\.ya?ml")) {
      throw new CommandException(
          Printable.quoted(file.toString()) + " must end in .yaml or .yml, as in topology.yaml");
    }
    Path folder = Objects.requireNonNull(file.toAbsolutePath().normalize().getParent());
    String text = starter(folder.toString());
    for (Problem problem : TopologyFiles.readYaml(file.toString(), text).problems()) {
      throw new CommandException("no topology can name this folder: " + problem.message());
    }
    Files.createDirectories(folder);
    try {
      Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    } catch (FileAlreadyExistsException e) {
      throw new CommandException(file + " exists, and is left as it is; name another file", e);
    }
    String log = word(file.resolveSibling("logs/app.log"));
    List<String> next =
        List.of(
            "mkdir -p " + word(file.resolveSibling("logs")) + " && echo 'INFO hello' >> " + log,
            "ctl test " + word(file) + " --input " + log,
            "ctl up " + word(file) + " --dir " + word(file.resolveSibling("run")));
    output.json(new Written(file.toString(), next));
    output.say("Wrote " + file + ". Make a log, see where its lines would go, and run it:");
    output.line("");
    next.forEach(command -> output.line("  " + command));
    output.line("");
    output.line(
        "Some seconds later the lines are in a file under " + file.resolveSibling("out") + ".");
    return 0;
  }

  private static String starter(String folder) throws IOException {
    String base = folder.replaceFirst("/$", "");
    return Resources.toString(Resources.getResource(InitCommand.class, "starter.yaml"), UTF_8)
        .formatted(
            YamlScalars.literal(PathPattern.escape(base) + "/logs"),
            YamlScalars.literal(FileRollSinkType.hdfsPath(base + "/out")));
  }

  /** So that it is not taken for an option. */
  private static String word(Path path) {
    return Shell.word(path.toString().replaceFirst("^-", "./-"));
  }
}
