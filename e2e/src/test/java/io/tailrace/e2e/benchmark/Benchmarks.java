package io.tailrace.e2e.benchmark;

import io.tailrace.console.Commands;
import java.util.Locale;
import java.util.concurrent.Callable;

/** Runs a benchmark as a command. */
public final class Benchmarks {
  private Benchmarks() {}

  public static void runAndExit(Callable<Integer> benchmark, String[] arguments) {
    // The figures go into the manual, and so must look the same on any machine.
    Locale.setDefault(Locale.ROOT);
    System.exit(
        Commands.of(benchmark).setCaseInsensitiveEnumValuesAllowed(true).execute(arguments));
  }
}
