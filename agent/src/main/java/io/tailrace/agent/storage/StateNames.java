package io.tailrace.agent.storage;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The names in an agent's state. Adopted state is laid out in the same way. */
public final class StateNames {
  /** In a standalone agent's folder: what a managed agent keeps at the top. */
  public static final String DATA = "data";

  // In a topology's folder.
  public static final String MANIFEST = "manifest";
  public static final String JOURNALS = "journals";
  public static final String CHANNELS = "channels";

  private static final String TOPOLOGY_PREFIX = "topology-";

  private StateNames() {}

  public static String folderOf(String topology) {
    return TOPOLOGY_PREFIX + URLEncoder.encode(topology, StandardCharsets.UTF_8);
  }

  /** Empty if the folder is not a topology's. */
  public static Optional<String> topologyOf(String folder) {
    if (!folder.startsWith(TOPOLOGY_PREFIX)) {
      return Optional.empty();
    }
    String encoded = folder.substring(TOPOLOGY_PREFIX.length());
    return Optional.of(URLDecoder.decode(encoded, StandardCharsets.UTF_8));
  }
}
