package io.tailrace.agent.storage;

import io.tailrace.agent.host.Disk;
import io.tailrace.agent.host.DiskFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** A folder whose files appear whole or not at all, and whose changes are durable on return. */
public record StateFolder(Disk disk, Path path) {
  private static final String UNFINISHED = "unfinished.tmp";

  public StateFolder child(String name) {
    return new StateFolder(disk, path.resolve(name));
  }

  public Path resolve(String name) {
    return path.resolve(name);
  }

  /**
   * Lists the folder after a start. A killed agent may have left entries that are visible but not
   * yet durable, and nothing may be built on those.
   */
  public List<String> recover() throws IOException {
    if (disk.list(path).isEmpty()) {
      return List.of();
    }
    disk.delete(resolve(UNFINISHED));
    disk.syncFolder(path);
    return disk.list(path);
  }

  public void write(String name, ByteBuffer content) throws IOException {
    disk.createFolder(path);
    try (DiskFile file = disk.create(resolve(UNFINISHED))) {
      file.write(0, content);
      file.sync();
    }
    rename(UNFINISHED, name);
  }

  public void rename(String from, String to) throws IOException {
    disk.rename(resolve(from), resolve(to));
    disk.syncFolder(path);
  }

  public void delete(String name) throws IOException {
    disk.delete(resolve(name));
    disk.syncFolder(path);
  }

  /** Where damaged files and bytes are kept for a person to look at. */
  public StateFolder damaged() {
    return child("damaged");
  }

  /** Moves a damaged file out of the way, and returns its new path. */
  public Path setAside(String name) throws IOException {
    StateFolder damaged = damaged();
    disk.createFolder(damaged.path);
    Path kept = damaged.resolve(disk.list(damaged.path).size() + "-" + name);
    disk.rename(resolve(name), kept);
    disk.syncFolder(damaged.path);
    disk.syncFolder(path);
    return kept;
  }
}
