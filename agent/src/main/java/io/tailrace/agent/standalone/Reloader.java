package io.tailrace.agent.standalone;

import io.tailrace.agent.runtime.PlanRefusedException;
import io.tailrace.agent.runtime.PlanRunner;
import io.tailrace.agent.standalone.ConfFile.Version;
import io.tailrace.console.CommandException;
import io.tailrace.console.Commands;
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
  private volatile Version running;

  // About the content seen last.
  private String content;
  private @Nullable Version read;
  private @Nullable Duration nextStep;
  private String refusal = "";

  Reloader(ConfFile file, String content, Version running, PlanRunner runner, AgentFolder folder) {
    this.file = file;
    this.runner = runner;
    this.folder = folder;
    this.runningContent = content;
    this.running = running;
    this.content = content;
  }

  /** Looks at the file once. The time is that of any steady clock. */
  void poll(Duration now) {
    String seen = file.content();
    if (!seen.equals(content)) {
      content = seen;
      read = null;
      refusal = "";
      nextStep = now.plus(SETTLING);
    } else if (nextStep != null && now.compareTo(nextStep) >= 0) {
      nextStep = (read == null ? read() : apply(read)).map(now::plus).orElse(null);
    }
  }

  /** Any thread may ask. */
  Version running() {
    return running;
  }

  /** Like {@link #apply}, returns how long to wait for the next step, if there is one. */
  private Optional<Duration> read() {
    Version next;
    try {
      next = file.read();
    } catch (CommandException e) {
      refuse(Commands.describe(e));
      return Optional.empty();
    }
    if (!file.content().equals(content)) {
      return Optional.of(SETTLING);
    }
    Edit edit = new Edit(runningContent, content);
    Optional<String> missing = edit.listedWithoutSettings(running.plan(), next.plan());
    if (missing.isPresent()) {
      refuse("'" + missing.get() + "' has lost its settings; to remove it, take it off its list");
      return Optional.empty();
    }
    read = next;
    if (edit.looksCutShort() && !next.plan().equals(running.plan())) {
      refuse(
          "the file seems to have lost its end, so it is applied only if it stays so for "
              + SETTLING_IF_CUT_SHORT.toSeconds()
              + " s");
      return Optional.of(SETTLING_IF_CUT_SHORT);
    }
    return apply(next);
  }

  private Optional<Duration> apply(Version next) {
    try {
      runner.apply(next.plan(), true);
    } catch (PlanRefusedException e) {
      refuse(e.describe());
      return Optional.of(RETRY_PAUSE);
    }
    boolean same = next.plan().equals(running.plan());
    LOG.info("Reloaded {}{}", file.location().name(), same ? "; nothing changed" : "");
    runningContent = content;
    running = next;
    try {
      folder.remember(next.plan());
    } catch (IOException e) {
      LOG.warn("Cannot note which file this state belongs to: {}", Commands.describe(e));
    }
    return Optional.empty();
  }

  private void refuse(String cause) {
    if (!cause.equals(refusal)) {
      refusal = cause;
      List<String> lines = cause.lines().toList();
      LOG.error(
          "Not reloaded, and the old flows run on: {}: {}", file.location().name(), lines.get(0));
      lines.stream().skip(1).forEach(line -> LOG.error("  {}", line));
    }
  }
}
