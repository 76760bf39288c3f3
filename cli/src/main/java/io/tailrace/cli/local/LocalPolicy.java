package io.tailrace.cli.local;

import io.tailrace.cli.file.YamlScalars;
import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.Defaults;
import io.tailrace.topology.glob.PathPattern;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The host policy of a local cluster's agents, whose operator is the host's own user. */
public final class LocalPolicy {
  private static final String TEXT =
      """
      # ctl writes this file anew at each start. It allows commands only with --allow-commands.
      version: 1
      read: ["/**"]
      write: ["/**"]
      deny: [%s]
      schemes: ["*"]
      classes: ["*"]
      hadoopKeys: ["*"]
      proxyUsers: ["*"]
      commands:
      %s""";

  private LocalPolicy() {}

  /** The cluster's folder must be locked. */
  public static void write(Path dir, boolean allowCommands) throws IOException {
    Path real = dir.toRealPath();
    String keys =
        Stream.of("controller", "agents", ContextFile.NAME)
            .map(name -> PathPattern.escape(real.resolve(name).toString()))
            .map(YamlScalars::quoted)
            .collect(Collectors.joining(", "));
    Path file = fileIn(real);
    Files.createDirectories(file.getParent());
    Files.writeString(file, TEXT.formatted(keys, allowCommands ? "  - \"*\"\n" : ""));

    Path credentials = Defaults.confDir().resolve("credentials").toAbsolutePath();
    Path link = file.resolveSibling("credentials");
    if (Files.isDirectory(credentials) && !Files.exists(link)) {
      Files.deleteIfExists(link);
      Files.createSymbolicLink(link, credentials);
    }
  }

  static Path fileIn(Path dir) {
    return dir.resolve("host").resolve("policy.yaml");
  }
}
