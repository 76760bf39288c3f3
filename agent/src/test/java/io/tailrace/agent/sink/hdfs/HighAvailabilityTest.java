package io.tailrace.agent.sink.hdfs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.MiniDFSNNTopology;
import org.apache.hadoop.hdfs.server.namenode.ha.HATestUtil;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The sink against two NameNodes and three DataNodes, which is no spare for three copies. */
class HighAvailabilityTest {
  private static TestingCluster cluster;
  private static DistributedFileSystem hdfs;
  private Folder folder;

  @BeforeAll
  static void startCluster(@TempDir Path home) throws IOException {
    Configuration site = TestingCluster.site(3);
    site.setInt("dfs.namenode.fs-limits.max-component-length", 100);
    cluster =
        new TestingCluster(
            home,
            site,
            shape -> shape.nnTopology(MiniDFSNNTopology.simpleHATopology()).numDataNodes(3));
    HATestUtil.setFailoverConfigurations(cluster.dfs, site, "pair");
    hdfs = (DistributedFileSystem) FileSystem.newInstance(URI.create("hdfs://pair"), site);
  }

  @AfterAll
  static void stopCluster() throws IOException {
    hdfs.close();
    cluster.close();
  }

  @BeforeEach
  void startWithTheFirstOnStandby() throws IOException {
    activate(1);
    folder = cluster.newFolder(hdfs);
  }

  @Test
  void writingFollowsTheActiveNameNode() throws IOException {
    try (TestingChannel channel = channel("roll.count", "100")) {
      for (int active : new int[] {0, 1}) {
        channel.send(150).flush().send(10).step();
        activate(active);
      }
      channel.send(150).drain();

      assertThat(channel.errors).isEmpty();
      folder.assertHoldsOnce(channel);
    }
  }

  @Test
  void aFailoverJustAfterARenameThatGotNoReply() throws IOException {
    try (TestingChannel channel = channel("roll.count", "100")) {
      channel.faults.once(
          "after rename",
          step -> {
            activate(0);
            throw new IOException("no reply");
          });
      channel.send(250).drain();

      assertThat(channel.errors).containsExactly("no reply");
      folder.assertHoldsOnce(channel);
    }
  }

  @Test
  void theClientRepeatsEveryCallForWantOfAReply() throws IOException {
    try (TestingChannel channel =
        new TestingChannel(
            cluster.connector("dfs.client.test.drop.namenode.response.number", "1"),
            folder.url())) {
      folder.assertHoldsOnce(channel.send(10).drain());
      assertThat(channel.errors).isEmpty();
    }
  }

  @Test
  void withNoActiveNameNodeEventsWait() throws IOException {
    cluster.dfs.transitionToStandby(1);
    try (TestingChannel channel = channel().send(10).step()) {
      assertThat(channel.errors).containsExactly(folder.url() + ": no NameNode is active");

      activate(1);
      folder.assertHoldsOnce(channel.drain());
    }
  }

  @Test
  void aDataNodeDiesInMidWriteAndThenAnother() throws Exception {
    try (TestingChannel channel = channel().send(1000).flush().send(1000).step()) {
      MiniDFSCluster.DataNodeProperties first = cluster.dfs.stopDataNode(0);
      channel.send(1000).flush();
      assertThat(channel.errors).isEmpty();
      assertThat(channel.notices()).singleElement().asString().contains("2 of 3");

      MiniDFSCluster.DataNodeProperties second = cluster.dfs.stopDataNode(0);
      channel.send(1000).flush();
      assertThat(channel.errors).singleElement().asString().contains("DataNodes of an open file");
      cluster.dfs.restartDataNode(first, true);
      cluster.dfs.restartDataNode(second, true);
      cluster.dfs.waitActive();

      folder.assertHoldsOnce(channel.drain());
    }
  }

  @Test
  void filesInAnErasureCodedFolderAreReplicatedSoThatSyncsCount() throws IOException {
    hdfs.enableErasureCodingPolicy("XOR-2-1-1024k");
    hdfs.setErasureCodingPolicy(folder.root(), "XOR-2-1-1024k");
    try (TestingChannel channel = channel()) {
      channel.send(100).flush().send(100).step().after(100).kill();

      folder.assertHoldsOnce(channel.drain());
      assertThat(hdfs.getErasureCodingPolicy(folder.path(folder.names().get(0)))).isNull();
    }
  }

  @Test
  void aFolderNameAboveTheClustersLimitIsSetAside() throws IOException {
    try (TestingChannel channel = new TestingChannel(cluster.connector(), folder.url() + "/%{a}")) {
      channel.send(2, line -> Map.of("a", "x".repeat(100 + line))).drain();

      assertThat(folder.linesBelow("")).containsExactly(channel.sent.get(0));
      assertThat(channel.deadLetters).containsExactly(channel.sent.get(1));
    }
  }

  private TestingChannel channel(String... settings) {
    return new TestingChannel(cluster.connector(), folder.url(), settings);
  }

  private static void activate(int nameNode) throws IOException {
    cluster.dfs.transitionToStandby(1 - nameNode);
    cluster.dfs.transitionToActive(nameNode);
  }
}
