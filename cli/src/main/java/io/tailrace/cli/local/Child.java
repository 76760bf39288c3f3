package io.tailrace.cli.local;

import io.tailrace.console.CommandException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A process of one of ctl's sibling launchers, which ends when ctl does. Not thread-safe. */
final class Child {
  private static final Duration SHORTEST_PAUSE = Duration.ofSeconds(1);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(30);
  private static final Duration STOP_PATIENCE = Duration.ofSeconds(40);

  private final String name;
  private final Supplier<List<String>> command;
  private final Path log;
  private Process process;
  private long startNanos;
  private long restartNanos;
  private boolean deathNoticed;
  private Duration pause = Duration.ZERO;

  /**
   * Starts the process.
   *
   * @param command a launcher's name and its arguments, asked for again at each start
   */
  Child(String name, Supplier<List<String>> command, Path log) throws IOException {
    this.name = name;
    this.command = command;
    this.log = log;
    process = start();
  }

  /** Starts the process again if it has died, more slowly the more often it does. */
  void revive(Consumer<String> say) throws IOException {
    long now = System.nanoTime();
    if (process.isAlive()) {
      return;
    } else if (!deathNoticed) {
      deathNoticed = true;
      boolean wasStable = now - startNanos > SHORTEST_PAUSE.multipliedBy(5).toNanos();
      pause = wasStable || pause.isZero() ? SHORTEST_PAUSE : pause.multipliedBy(2);
      pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause : LONGEST_PAUSE;
      restartNanos = now + pause.toNanos();
      say.accept(
          "%s ended with status %d; restarting it in %d s"
              .formatted(name, process.exitValue(), pause.toSeconds()));
    } else if (now - restartNanos >= 0) {
      deathNoticed = false;
      process = start();
    }
  }

  /** Fails with the process's last words, if it has ended. */
  void checkAlive() throws IOException {
    if (!process.isAlive()) {
      throw new CommandException(
          name + " did not start: " + Launchers.lastLine(log) + "\nIts log is " + log);
    }
  }

  // Signals go through the handle: Process's own methods would also cut the tether.

  void kill() {
    process.toHandle().destroyForcibly();
  }

  void askToStop() {
    process.toHandle().destroy();
  }

  /** Waits for the end, and forces it if it takes too long. */
  void awaitStop() {
    if (!endsWithin(STOP_PATIENCE)) {
      kill();
      endsWithin(STOP_PATIENCE);
    }
  }

  private boolean endsWithin(Duration patience) {
    try {
      return process.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private Process start() throws IOException {
    ProcessBuilder builder = Launchers.tethered(command.get(), log);
    startNanos = System.nanoTime();
    return builder.start();
  }
}
