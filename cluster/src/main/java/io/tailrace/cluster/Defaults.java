package io.tailrace.cluster;

import java.nio.file.Path;

/** Where things are when nobody says, so that one machine needs no flags. */
public final class Defaults {
  public static final String LOOPBACK = "127.0.0.1";
  public static final int CONTROLLER_PORT = 7470;

  /** Not 2181: Hadoop hosts often run a ZooKeeper of their own. */
  public static final int ZOOKEEPER_PORT = 7471;

  /** Where the packages keep the controller's folder. */
  public static final Path PACKAGED_CONTROLLER_DIR = Path.of("/var/lib/tailrace/controller");

  public static final Path PACKAGED_CONF_DIR = Path.of("/etc/tailrace");

  private Defaults() {}

  public static Path controllerDir() {
    return stateRoot().resolve("controller");
  }

  public static Path agentDir() {
    return stateRoot().resolve("agent");
  }

  /** Holds a folder for each agent that runs a Flume file. */
  public static Path standaloneDir() {
    return standaloneDirIn(stateRoot());
  }

  public static Path standaloneDirIn(Path stateRoot) {
    return stateRoot.resolve("standalone");
  }

  /** Where the host's policy and credentials are. */
  public static Path confDir() {
    String chosen = System.getenv("TAILRACE_CONF_DIR");
    return chosen == null || chosen.isEmpty() ? PACKAGED_CONF_DIR : Path.of(chosen);
  }

  /** Where the user with this home folder keeps state, unless a variable says otherwise. */
  public static Path stateRootOf(Path home) {
    return home.resolve(".local/state/tailrace");
  }

  private static Path stateRoot() {
    String chosen = System.getenv("TAILRACE_STATE_DIR");
    return chosen == null || chosen.isEmpty()
        ? stateRootOf(Path.of(System.getProperty("user.home")))
        : Path.of(chosen);
  }
}
