package io.tailrace.e2e.benchmark.race;

import io.tailrace.e2e.benchmark.HdfsOutput;
import io.tailrace.e2e.benchmark.Output;
import io.tailrace.e2e.benchmark.TwoHops;
import io.tailrace.e2e.rig.Cluster;
import io.tailrace.e2e.rig.Ports;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Two managed agents with default settings, under their controller. */
record Managed(Cluster cluster, Output output) implements Shipper {
  static Managed start(Rig rig, Path logs, HdfsOutput hdfs, boolean tls) throws IOException {
    String sink = "path: '" + hdfs.url() + "/%Y-%m-%d/%H'";
    String topology = TwoHops.topology(logs, Ports.free(), tls, "", sink);
    return new Managed(Cluster.up(rig, rig.write("race.yaml", topology)), hdfs);
  }

  @Override
  public List<ProcessHandle> processes() {
    return List.of(cluster.agentOfUp(TwoHops.EDGE), cluster.agentOfUp(TwoHops.COLLECTOR));
  }

  @Override
  public void stop() {
    cluster.program().stop();
  }
}
