package io.tailrace.agent.fuzz;

import io.tailrace.agent.journal.SegmentTarget;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;

/** Jazzer's entry point. It finds these two methods by their names. */
public final class Fuzzer {
  static final Map<String, FuzzTarget> TARGETS =
      new TreeMap<>(
          Map.of(
              "frames", new FrameTarget(),
              "calls", new CallTarget(),
              "batches", new BatchTarget(),
              "segments", new SegmentTarget(),
              "templates", new TemplateTarget()));

  private static FuzzTarget chosen;

  private Fuzzer() {}

  public static void fuzzerInitialize(String[] arguments) {
    chosen = TARGETS.get(arguments[0]);
  }

  public static void fuzzerTestOneInput(byte[] input) throws IOException {
    chosen.accepts(input);
  }
}
