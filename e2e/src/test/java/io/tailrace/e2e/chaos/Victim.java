package io.tailrace.e2e.chaos;

import io.tailrace.e2e.rig.Program;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;

/** A process that suffers one fault at a time, and heals while the run goes on. */
final class Victim {
  private final String name;
  private final Program program;
  private final String readyText;
  private FutureTask<Void> healing;

  /**
   * @param readyText what the program prints once after each start, when it has started
   */
  Victim(String name, Program program, String readyText) {
    this.name = name;
    this.program = program;
    this.readyText = readyText;
    healAfter(0, () -> awaitStarts(1));
  }

  String kill(int downMillis) throws Exception {
    awaitHealed();
    program.kill();
    long starts = program.count(readyText);
    healAfter(
        downMillis,
        () -> {
          program.start();
          return awaitStarts(starts + 1);
        });
    return "kill " + name + " for " + downMillis + " ms";
  }

  String pause(int millis) throws Exception {
    awaitHealed();
    program.signal("STOP");
    healAfter(
        millis,
        () -> {
          program.signal("CONT");
          return null;
        });
    return "pause " + name + " for " + millis + " ms";
  }

  void awaitHealed() throws Exception {
    healing.get();
    if (!program.isAlive()) {
      throw new AssertionError(name + " ended by itself, with status " + program.awaitExit());
    }
  }

  void stop() {
    program.stop();
  }

  private Void awaitStarts(long starts) {
    program.awaitOutput(readyText, starts);
    return null;
  }

  private void healAfter(int millis, Callable<Void> heal) {
    healing =
        new FutureTask<>(
            () -> {
              Thread.sleep(millis);
              return heal.call();
            });
    Thread thread = new Thread(healing, "heal " + name);
    thread.setDaemon(true);
    thread.start();
  }
}
