package io.tailrace.agent.standalone;

import io.tailrace.agent.metrics.AgentMetrics;
import io.tailrace.agent.runtime.AgentRuntime;
import io.tailrace.agent.runtime.PlanRefusedException;
import io.tailrace.agent.runtime.PlanRunner;
import io.tailrace.agent.standalone.channel.FlumeBacklog;
import io.tailrace.agent.standalone.conf.LocationOptions;
import io.tailrace.agent.standalone.conf.ThisHost;
import io.tailrace.agent.standalone.metrics.MetricsServer;
import io.tailrace.agent.storage.StateNames;
import io.tailrace.cluster.Defaults;
import io.tailrace.console.CommandException;
import io.tailrace.console.Readiness;
import io.tailrace.console.Version;
import io.tailrace.monitoring.MetricsOption;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.text.Redaction;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code flume-ng agent}. */
@Command(
    name = "agent",
    aliases = "node",
    description = {
      "Runs one agent of a Flume file in the foreground, and follows edits to the file.",
      "-D and -X options go to the JVM; -Dflume.root.logger=LEVEL sets the log's level.",
      "State is kept under $TAILRACE_STATE_DIR, or else ~/.local/state/tailrace."
    },
    mixinStandardHelpOptions = true,
    versionProvider = Version.class,
    footer = {"%nExample:", "  flume-ng agent -c conf -f conf/weblogs.conf -n a1"})
final class AgentCommand implements Callable<Integer> {
  private static final long POLL_MILLIS = 250;

  @Option(
      names = {"-n", "--name", "-name"},
      paramLabel = "NAME",
      required = true,
      description = "The agent's name in the file.")
  private String name;

  @Mixin private LocationOptions where;
  @Mixin private LauncherOptions launcher;
  @Mixin private MetricsOption metrics;

  @Override
  public Integer call() throws IOException, InterruptedException {
    Logger log = LoggerFactory.getLogger(AgentCommand.class);
    launcher.warnOfMissingFolders();
    ConfFile conf = new ConfFile(where.open(name), name, new ThisHost());
    // Before the plan is read, so that an edit in between is seen as one.
    String content = conf.content();
    ConfFile.Version first = conf.read();
    Plan plan = first.plan();
    Path root = Defaults.standaloneDir();
    try (AgentFolder folder = AgentFolder.claim(root, conf.location(), plan, conf.veil())) {
      StoppedAgent.refuseIfAdopted(folder.path());
      FlumeBacklog.requireNone(name, first.keys(), folder.path());
      log.info("Keeping state in {}", folder.path());
      metrics.open();
      // From the launcher, since Java's own way to the host's name waits for DNS.
      String host = System.getProperty("tailrace.host", "localhost");
      PlanRunner runner =
          AgentRuntime.open(folder.path().resolve(StateNames.DATA), host, conf.veil());
      CountDownLatch stopping = new CountDownLatch(1);
      Thread stop =
          new Thread(
              () -> {
                stopping.countDown();
                runner.close();
                log.info("Stopped agent {}", name);
              });
      Runtime.getRuntime().addShutdownHook(stop);
      start(runner, plan);
      folder.remember(plan);
      Reloader reloader = new Reloader(conf, content, first, runner, folder);
      metrics.watch(() -> new AgentMetrics(runner, Optional.empty()));
      MetricsServer.startIfAsked(runner, () -> reloader.running().keys());
      log.info(
          "Started agent {} of {} on Tailrace {}", name, conf.location().name(), Version.current());
      Readiness.report();

      boolean drained = false;
      while (!stopping.await(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
        if (where.reloads()) {
          reloader.poll(Duration.ofNanos(System.nanoTime()));
        }
        boolean wasDrained = drained;
        drained = reloader.running().plan().getSourcesCount() == 0 && isDrained(runner);
        if (drained && !wasDrained) {
          log.info("Drained: agent {} has no source, and has delivered all that it held", name);
        }
      }
      stop.join();
    }
    return 0;
  }

  /** A source that has left the plan is reported until every channel has taken all of it. */
  private static boolean isDrained(PlanRunner runner) {
    return runner.report().stream()
        .flatMap(report -> report.getComponentsList().stream())
        .allMatch(
            component ->
                component.getKind() != ComponentReport.Kind.SOURCE
                    && component.getState() == ComponentReport.State.RUNNING
                    && Stream.of(Metric.BACKLOG_EVENTS, Metric.PINNED_EVENTS, Metric.DEAD_LETTERS)
                        .allMatch(held -> component.getMetricsOrDefault(held.label(), 0) == 0));
  }

  private static void start(PlanRunner runner, Plan plan) {
    try {
      runner.apply(plan, false);
    } catch (PlanRefusedException e) {
      throw new CommandException(Redaction.of(e.describe()), e);
    }
  }
}
