package io.tailrace.agent.sink.hdfs.store;

import io.tailrace.agent.sink.SinkContext;
import java.io.IOException;

/** Connects to real stores. An agent that writes only to {@code file://} never loads Hadoop. */
public final class Stores {
  private Stores() {}

  public static Store connect(SinkContext context, String root) throws IOException {
    return root.startsWith(LocalStore.SCHEME)
        ? LocalStore.at(root.substring(LocalStore.SCHEME.length()))
        : new HadoopConnector().connect(context, root);
  }
}
