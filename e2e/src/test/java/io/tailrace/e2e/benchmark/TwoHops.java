package io.tailrace.e2e.benchmark;

import io.tailrace.e2e.rig.Cluster;
import io.tailrace.e2e.rig.Ports;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A controller, an edge that tails a folder, and a collector that it sends to over TLS. */
public final class TwoHops {
  public static final String EDGE = "edge";
  public static final String COLLECTOR = "collector";

  private static final String TOPOLOGY =
      """
      name: logs
      nodes:
        edge:
          sources:
            app: {type: taildir, paths: ["%s/*.log"], %s}
          sinks:
            out: {type: avro, to: "%s"}
        collector:
          sources:
            in: {type: avro, port: %d, %s}
          sinks:
            store: {type: hdfs, %s}
      """;

  private final Rig rig;
  private final Path logs;
  private final int port = Ports.free();
  private final Cluster cluster;
  private final Program edge;
  private final Program collector;

  /** Starts the three from their launchers, with nothing to run yet. */
  public TwoHops(Rig rig) throws IOException {
    this.rig = rig;
    logs = Files.createDirectories(rig.path("logs"));
    cluster = Cluster.controller(rig, "--zk-port", 0);
    collector = cluster.startAgent(COLLECTOR);
    edge = cluster.startAgent(EDGE);
  }

  /** Takes further settings of the edge's source, and those of the collector's sink, as YAML. */
  public static String topology(
      Path logs, int port, boolean tls, String sourceSettings, String sinkSettings) {
    return TOPOLOGY.formatted(
        logs,
        sourceSettings,
        tls ? "collector.in" : "127.0.0.1:" + port,
        port,
        tls ? "" : "allowPlain: [127.0.0.1]",
        sinkSettings);
  }

  /** Has the agents run the {@link #topology}. */
  public void apply(String sourceSettings, String sinkSettings) throws IOException {
    String topology = topology(logs, port, /* tls= */ true, sourceSettings, sinkSettings);
    rig.ctl("apply", rig.write("logs.yaml", topology)).succeeds();
  }

  public Path logs() {
    return logs;
  }

  /** The collector's. */
  public int port() {
    return port;
  }

  public Cluster cluster() {
    return cluster;
  }

  public Program edge() {
    return edge;
  }

  public Program collector() {
    return collector;
  }

  public void stopAgents() {
    edge.stop();
    collector.stop();
  }
}
