package io.tailrace.agent.standalone;

import io.tailrace.agent.runtime.PlanRefusedException;
import io.tailrace.agent.runtime.PlanRunner;
import io.tailrace.console.CommandException;
import io.tailrace.console.Commands;
import io.tailrace.proto.plan.Plan;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Applies a Flume file's edits once they have settled. A bad one leaves the old plan running. */
final class Reloader {
  static final Duration SETTLING = Duration.ofMillis(700);
  static final Duration SETTLING_IF_CUT_SHORT = Duration.ofSeconds(10);
  static final Duration RETRY_PAUSE = Duration.ofSeconds(2);

  private static final Logger LOG = LoggerFactory.getLogger(Reloader.class);

  private final ConfFile file;
  private final PlanRunner runner;
  private final AgentFolder folder;
  private String runningContent;
  private Plan runningPlan;

  // About the content seen last.
  private String content;
  private @Nullable Plan plan;
  private @Nullable Duration nextStep;
  private String refusal = "";

  Reloader(ConfFile file, String content, Plan plan, PlanRunner runner, AgentFolder folder) {
    this.file = file;
    this.runner = runner;
    this.folder = folder;
    this.runningContent = content;
    this.runningPlan = plan;
    this.content = content;
  }

  /** Looks at the file once. The time is that of any steady clock. */
  void poll(Duration now) {
    String seen = file.content();
    if (!seen.equals(content)) {
      content = seen;
      plan = null;
      refusal = "";
      nextStep = now.plus(SETTLING);
    } else if (nextStep != null && now.compareTo(nextStep) >= 0) {
      nextStep = (plan == null ? read() : apply(plan)).map(now::plus).orElse(null);
    }
  }

  static String describe(PlanRefusedException e) {
    return (e.component().isEmpty() ? "" : e.component() + ": ") + e.getMessage();
  }

  /** Like {@link #apply}, returns how long to wait for the next step, if there is one. */
  private Optional<Duration> read() {
    Plan next;
    try {
      next = file.plan();
    } catch (CommandException e) {
      refuse(Commands.describe(e));
      return Optional.empty();
    }
    if (!file.content().equals(content)) {
      return Optional.of(SETTLING);
    }
    Edit edit = new Edit(runningContent, content);
    Optional<String> missing = edit.listedWithoutSettings(runningPlan, next);
    if (missing.isPresent()) {
      refuse("'" + missing.get() + "' has lost its settings; to remove it, take it off its list");
      return Optional.empty();
    }
    plan = next;
    if (edit.looksCutShort() && !next.equals(runningPlan)) {
      refuse(
          "the file seems to have lost its end, so it is applied only if it stays so for "
              + SETTLING_IF_CUT_SHORT.toSeconds()
              + " s");
      return Optional.of(SETTLING_IF_CUT_SHORT);
    }
    return apply(next);
  }

  private Optional<Duration> apply(Plan next) {
    try {
      runner.apply(next, true);
    } catch (PlanRefusedException e) {
      refuse(describe(e));
      return Optional.of(RETRY_PAUSE);
    }
    LOG.info("Reloaded {}{}", file.path(), next.equals(runningPlan) ? "; nothing changed" : "");
    runningContent = content;
    runningPlan = next;
    try {
      folder.remember(next);
    } catch (IOException e) {
      LOG.warn("Cannot note which file this state belongs to: {}", Commands.describe(e));
    }
    return Optional.empty();
  }

  private void refuse(String cause) {
    if (!cause.equals(refusal)) {
      refusal = cause;
      List<String> lines = cause.lines().toList();
      LOG.error("Not reloaded, and the old flows run on: {}: {}", file.path(), lines.get(0));
      lines.stream().skip(1).forEach(line -> LOG.error("  {}", line));
    }
  }
}
