package io.tailrace.agent.source.taildir.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks Linux where the files that this process holds open have been moved to. */
public final class Descriptors {
  private static final Logger LOG = LoggerFactory.getLogger(Descriptors.class);

  private Descriptors() {}

  /** The last known path of each open file, by its id. Other systems give none. */
  public static Map<String, Path> paths(Disk disk) {
    List<Path> descriptors;
    try {
      descriptors = disk.list(Path.of("/proc/self/fd"));
    } catch (IOException e) {
      return Map.of();
    }
    Map<String, Path> paths = new HashMap<>();
    for (Path descriptor : descriptors) {
      try {
        BasicFileAttributes file = Files.readAttributes(descriptor, BasicFileAttributes.class);
        if (file.isRegularFile()) {
          paths.put(Stamp.of(file).id(), Files.readSymbolicLink(descriptor));
        }
      } catch (IOException e) {
        LOG.trace("{} was closed meanwhile", descriptor, e);
      }
    }
    return paths;
  }
}
