package io.tailrace.cli.trial;

import io.tailrace.cli.local.Launchers;
import io.tailrace.console.CommandException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.TimeUnit;

/** Runs a trial in the agent's launcher, since ctl has none of the agent's code. */
final class AgentProcess implements TrialRunner {
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  @Override
  public void run(Path dir, ZoneId zone) throws IOException {
    checkInstalled();
    Path log = dir.resolve("log");
    ProcessBuilder builder =
        Launchers.tethered(List.of("tailrace-agent", "trial", dir.toString()), log);
    Map<String, String> environment = builder.environment();
    environment.put("TMPDIR", dir.toString());
    environment.merge(
        "TAILRACE_JAVA_OPTS",
        String.join(
            " ",
            "-XX:TieredStopAtLevel=1",
            "-Dtailrace.log.level=ERROR",
            "-Duser.timezone=" + TimeZone.getTimeZone(zone).getID(),
            // No name, not even one that a plug-in asks for, is looked up in DNS.
            "-Djdk.net.hosts.file=/etc/hosts"),
        (users, own) -> users + " " + own);
    Process process = builder.start();
    await(process);
    if (process.exitValue() != 0) {
      throw new CommandException(
          "the agent's part ended with status "
              + process.exitValue()
              + ": "
              + Launchers.lastLine(log));
    }
  }

  private static void await(Process process) throws IOException {
    try {
      if (!process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
        process.destroyForcibly().waitFor();
        throw new CommandException(
            "there is no result after %d minutes; a regex or a plug-in is too slow for this sample"
                .formatted(PATIENCE.toMinutes()));
      }
    } catch (InterruptedException e) {
      process.destroyForcibly();
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    }
  }

  private static void checkInstalled() {
    if (!Files.exists(Launchers.home().resolve("lib/tailrace-agent.jar"))) {
      throw new CommandException(
          "'ctl test' runs the agent's own code, which is not installed here. Install the package"
              + " tailrace-agent too, which need not join or run, or use the tarball");
    }
  }
}
