package io.tailrace.e2e.benchmark;

import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;

/** Real Apache Flume, in the JVM that suits it best. */
public final class TunedFlume {
  private TunedFlume() {}

  /** Starts the file's agent a1. */
  public static Program start(Rig rig, Path file) throws IOException {
    return rig.start(
        Rig.jdkTool("java"),
        "-Xmx1g",
        "-XX:+UseParallelGC",
        "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
        "-cp",
        Rig.CHECKOUT.resolve("e2e/flume/target/lib/*"),
        "org.apache.flume.node.Application",
        "--name=a1",
        "--conf-file=" + file);
  }
}
