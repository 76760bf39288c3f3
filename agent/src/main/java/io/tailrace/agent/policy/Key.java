package io.tailrace.agent.policy;

import com.google.common.collect.ImmutableSet;

/** The lists in a policy file. */
enum Key {
  READ("read"),
  WRITE("write"),
  COMMANDS("commands"),
  DENY("deny"),
  SCHEMES("schemes", "hdfs", "viewfs", "webhdfs", "swebhdfs"),
  CLASSES("classes"),
  HADOOP_KEYS(
      "hadoopKeys",
      "dfs.replication",
      "dfs.blocksize",
      "dfs.checksum.type",
      "dfs.client.use.datanode.hostname",
      "io.file.buffer.size"),
  PROXY_USERS("proxyUsers");

  private final String text;
  private final ImmutableSet<String> usual;

  Key(String text, String... usual) {
    this.text = text;
    this.usual = ImmutableSet.copyOf(usual);
  }

  /** Whether every host allows this name. */
  boolean isUsual(String name) {
    return usual.contains(name);
  }

  @Override
  public String toString() {
    return text;
  }
}
