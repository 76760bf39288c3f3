package io.tailrace.cluster;

import java.nio.file.Path;

/** Where things are when nobody says, so that one machine needs no flags. */
public final class Defaults {
  public static final String LOOPBACK = "127.0.0.1";
  public static final int CONTROLLER_PORT = 7470;

  /** Not 2181: Hadoop hosts often run a ZooKeeper of their own. */
  public static final int ZOOKEEPER_PORT = 7471;

  private Defaults() {}

  public static Path controllerDir() {
    return stateRoot().resolve("controller");
  }

  public static Path agentDir(String name) {
    return stateRoot().resolve("agents").resolve(name);
  }

  private static Path stateRoot() {
    String chosen = System.getenv("TAILRACE_STATE_DIR");
    return chosen == null || chosen.isEmpty()
        ? Path.of(System.getProperty("user.home"), ".local", "state", "tailrace")
        : Path.of(chosen);
  }
}
