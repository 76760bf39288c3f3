package io.tailrace.agent.testing;

import io.tailrace.agent.host.Disk;
import io.tailrace.agent.host.DiskFile;
import io.tailrace.agent.host.LocalDisk;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The real disk, with faults that a test switches on and off. Its syncs do nothing: only a power
 * cut would show that, and a slow disk would run into the agent's timeouts.
 */
public final class FaultyDisk implements Disk {
  /** What goes wrong. */
  public enum Fault {
    NONE,
    /** Writes stop half way. */
    NO_SPACE,
    /** Syncs fail and, as on Linux, drop the bytes that they could not write. */
    FAILED_SYNC,

    /** Only {@link Disk#spareBytes} says so. */
    NEARLY_FULL,
    /** Nothing changes any more, as after a kill. */
    FROZEN
  }

  private record Trouble(Fault fault, String pathPart) {}

  private final Disk disk = new LocalDisk();
  private final Set<Path> filesRead = ConcurrentHashMap.newKeySet();
  private final Set<Path> foldersListed = ConcurrentHashMap.newKeySet();
  private final Map<String, Trouble> awaitingRename = new ConcurrentHashMap<>();
  private volatile Trouble trouble = new Trouble(Fault.NONE, "");

  /** Starts a fault in the files whose path holds {@code pathPart}. */
  public void fail(Fault fault, String pathPart) {
    trouble = new Trouble(fault, pathPart);
  }

  /** Starts that fault as the next file is about to get a name that ends in {@code suffix}. */
  public void failFromRenameTo(String suffix, Fault fault, String pathPart) {
    awaitingRename.put(suffix, new Trouble(fault, pathPart));
  }

  public void heal() {
    fail(Fault.NONE, "");
  }

  public Set<Path> filesRead() {
    return filesRead;
  }

  public Set<Path> foldersListed() {
    return foldersListed;
  }

  @Override
  public DiskFile create(Path file) throws IOException {
    return new FaultyFile(changing().create(file), file);
  }

  @Override
  public DiskFile open(Path file) throws IOException {
    return new FaultyFile(disk.open(file), file);
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    foldersListed.add(folder);
    return disk.list(folder);
  }

  @Override
  public void createFolder(Path folder) throws IOException {
    changing();
    Files.createDirectories(folder);
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    changing();
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    for (String suffix : awaitingRename.keySet()) {
      if (to.toString().endsWith(suffix)) {
        trouble = awaitingRename.remove(suffix);
      }
    }
    changing().rename(from, to);
  }

  @Override
  public void delete(Path path) throws IOException {
    changing().delete(path);
  }

  @Override
  public long spareBytes(Path folder) {
    return has(Fault.NEARLY_FULL, folder) ? -1 : Long.MAX_VALUE;
  }

  private Disk changing() throws IOException {
    if (trouble.fault() == Fault.FROZEN) {
      throw new IOException("the agent was killed");
    }
    return disk;
  }

  private boolean has(Fault fault, Path path) {
    Trouble now = trouble;
    return now.fault() == fault && path.toString().contains(now.pathPart());
  }

  private final class FaultyFile implements DiskFile {
    private final DiskFile file;
    private final Path path;
    private final Map<Long, ByteBuffer> overwritten = new HashMap<>();

    FaultyFile(DiskFile file, Path path) {
      this.file = file;
      this.path = path;
    }

    @Override
    public long size() throws IOException {
      return file.size();
    }

    @Override
    public ByteBuffer read(long offset, int length) throws IOException {
      filesRead.add(path);
      return file.read(offset, length);
    }

    @Override
    public void write(long offset, ByteBuffer bytes) throws IOException {
      changing();
      if (has(Fault.NO_SPACE, path)) {
        file.write(offset, bytes.slice(bytes.position(), bytes.remaining() / 2));
        throw new IOException("No space left on device");
      }
      ByteBuffer old =
          ByteBuffer.allocate(bytes.remaining()).put(file.read(offset, bytes.remaining()));
      overwritten.putIfAbsent(offset, old.clear());
      file.write(offset, bytes);
    }

    @Override
    public void truncate(long size) throws IOException {
      changing();
      file.truncate(size);
    }

    @Override
    public void sync() throws IOException {
      changing();
      Map<Long, ByteBuffer> onDisk = Map.copyOf(overwritten);
      overwritten.clear();
      if (has(Fault.FAILED_SYNC, path)) {
        for (Map.Entry<Long, ByteBuffer> range : onDisk.entrySet()) {
          file.write(range.getKey(), range.getValue());
        }
        throw new IOException("Input/output error");
      }
    }

    @Override
    public void close() {
      file.close();
    }
  }
}
