package io.tailrace.cli;

import io.tailrace.controller.Patience;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a cluster of its own, not yet started. */
abstract class ClusterTestBase {
  static final String FIRST = TestingCluster.twoHops(4141, "/first");
  static final String SECOND = TestingCluster.twoHops(4242, "/second");

  @TempDir Path dir;
  TestingCluster cluster;
  TestingPlanRunner node1;
  TestingPlanRunner node2;

  @BeforeEach
  void createCluster() {
    cluster = new TestingCluster(dir);
    node1 = cluster.runner("node1");
    node2 = cluster.runner("node2");
  }

  @AfterEach
  void closeCluster() throws InterruptedException {
    cluster.close();
  }

  void startWithFirstRevision(Patience patience) throws IOException {
    cluster.start(patience, "node1", "node2");
    cluster.apply(FIRST).exits(0);
    cluster.changes.clear();
  }
}
