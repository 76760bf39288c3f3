package io.tailrace.cli.audit;

import com.google.common.base.Stopwatch;
import io.tailrace.cli.client.ContextOption;
import io.tailrace.cli.client.ControllerClient;
import io.tailrace.cli.client.DurationArgument;
import io.tailrace.cli.client.TopologyName;
import io.tailrace.cli.client.UnreachableException;
import io.tailrace.console.CommandException;
import io.tailrace.console.Output;
import io.tailrace.proto.audit.AuditRequest;
import io.tailrace.proto.audit.AuditResult;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code ctl audit}. */
@Command(
    name = "audit",
    description = {
      "Says whether everything written before a time is in finished files.",
      "Exits with 0 if it is, 1 if not, and 2 on an error."
    },
    customSynopsis = {
      "ctl audit [TOPOLOGY] --through TIME [--wait DURATION] [OPTIONS]",
      "       ctl audit ack [TOPOLOGY] (--gap ID... | --all) --reason TEXT"
    },
    subcommands = AckCommand.class,
    exitCodeOnExecutionException = 2,
    footer = {
      "%nExamples:",
      "  ctl audit --through now --wait 60s",
      "  ctl audit weblogs --through today --wait 1h && ./nightly-job"
    })
public final class AuditCommand implements Callable<Integer> {
  private static final long FIRST_PAUSE_MILLIS = 250;
  private static final long LONGEST_PAUSE_MILLIS = 5_000;

  @Mixin private TopologyName topology;

  @Option(
      names = "--through",
      paramLabel = "TIME",
      description =
          "now, '2h ago', today, 14:00, 2027-01-02 (its start) or 2027-01-02T14:00Z. Without a zone, it is this machine's.")
  private @Nullable String time;

  @Option(
      names = "--wait",
      paramLabel = "DURATION",
      converter = DurationArgument.class,
      description =
          "Keep asking for this long. An admin also has sinks finish the files that it waits for.")
  private Duration wait = Duration.ZERO;

  @Mixin private ContextOption context;
  @Mixin private Output output;

  @Override
  public Integer call() throws InterruptedException {
    if (time == null) {
      throw new CommandException("say through when, as in: ctl audit --through now --wait 60s");
    }
    ZonedDateTime now = ZonedDateTime.now(ZoneId.systemDefault());
    Stopwatch elapsed = Stopwatch.createStarted();
    Through through = Through.parse(time, now);
    AuditRequest.Builder request =
        AuditRequest.newBuilder()
            .setTopology(topology.name())
            .setAgoMillis(Duration.between(through.instant(), now.toInstant()).toMillis())
            .setFinishFiles(!wait.isZero());
    if (!through.relative()) {
      request.setThroughMillis(through.instant().toEpochMilli());
    }
    AuditResult result =
        await(request.build(), elapsed).toBuilder()
            .setThroughMillis(through.instant().toEpochMilli())
            .build();
    output.json(result);
    output.print(AuditView.of(result, now.getZone()));
    return result.getComplete() ? 0 : 1;
  }

  /** The instant stays the same while it waits, also through a change of leader. */
  private AuditResult await(AuditRequest request, Stopwatch elapsed) throws InterruptedException {
    try (ControllerClient client = context.connect()) {
      for (long pause = FIRST_PAUSE_MILLIS;
          ;
          pause = Math.min(LONGEST_PAUSE_MILLIS, pause + pause / 4)) {
        boolean last = elapsed.elapsed().compareTo(wait) >= 0;
        try {
          AuditResult result =
              client.audits(
                  stub ->
                      stub.getAudit(
                          request.toBuilder()
                              .setAgoMillis(request.getAgoMillis() + elapsed.elapsed().toMillis())
                              .build()));
          if (result.getComplete() || last) {
            return result;
          }
        } catch (UnreachableException e) {
          if (last) {
            throw e;
          }
        }
        Thread.sleep(Math.max(0, Math.min(pause, wait.minus(elapsed.elapsed()).toMillis())));
      }
    }
  }
}
