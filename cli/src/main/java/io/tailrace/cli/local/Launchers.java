package io.tailrace.cli.local;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.console.CommandException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The launchers that are installed beside ctl's own. */
public final class Launchers {
  private static final int LOG_TAIL_BYTES = 4096;

  private Launchers() {}

  /** The folder that holds {@code bin} and {@code lib}. */
  public static Path home() {
    String home = System.getProperty("tailrace.home");
    if (home == null) {
      throw new CommandException("start ctl through its launcher, which finds the other programs");
    }
    return Path.of(home);
  }

  /**
   * A process that ends when ctl does, and adds all that it prints to a log.
   *
   * @param command a launcher's name and its arguments
   */
  public static ProcessBuilder tethered(List<String> command, Path log) {
    List<String> words = new ArrayList<>(command);
    words.set(0, home().resolve("bin").resolve(words.get(0)).toString());
    ProcessBuilder builder =
        new ProcessBuilder(words)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    // It exits when its standard input, a pipe from this process, is closed.
    builder.environment().put("TAILRACE_TETHERED", "1");
    return builder;
  }

  /** Where a process that has failed says why. */
  public static String lastLine(Path log) throws IOException {
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(Math.max(0, Files.size(log) - LOG_TAIL_BYTES));
      return new String(in.readAllBytes(), UTF_8).lines().reduce("", (earlier, later) -> later);
    }
  }
}
