package io.tailrace.agent.host;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tailrace.cluster.StateFiles;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The machine's real disk. */
public final class LocalDisk implements Disk {
  private static final Logger LOG = LoggerFactory.getLogger(LocalDisk.class);
  private static final long FLOOR_BYTES = 256L << 20;
  private static final int FLOOR_PERCENT = 5;

  /**
   * The most to read or write in one call. The JDK keeps a native copy of that size for each
   * thread. Linux caches a write in pages as large as the write, and a virtual machine has often
   * given its large free pages back to its host, which makes them ten times as slow to fill.
   */
  public static final int TRANSFER_BYTES = 128 << 10;

  @Override
  public DiskFile create(Path file) throws IOException {
    return new LocalFile(FileChannel.open(file, CREATE, TRUNCATE_EXISTING, READ, WRITE));
  }

  @Override
  public DiskFile open(Path file) throws IOException {
    return new LocalFile(FileChannel.open(file, READ, WRITE));
  }

  @Override
  public List<String> list(Path folder) throws IOException {
    try (Stream<Path> entries = Files.list(folder)) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  @Override
  public void createFolder(Path folder) throws IOException {
    Path parent = folder.toAbsolutePath().getParent();
    if (parent == null) {
      return;
    }
    if (!Files.isDirectory(parent)) {
      createFolder(parent);
    }
    // Journals hold copies of logs that other users may not be allowed to read.
    Files.createDirectories(
        folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    if (Files.isReadable(parent)) {
      syncFolder(parent);
    }
  }

  @Override
  public void syncFolder(Path folder) throws IOException {
    StateFiles.sync(folder);
  }

  @Override
  public void rename(Path from, Path to) throws IOException {
    Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
  }

  @Override
  public void delete(Path path) throws IOException {
    if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
      for (String name : list(path)) {
        delete(path.resolve(name));
      }
    }
    Files.deleteIfExists(path);
  }

  @Override
  public long spareBytes(Path folder) {
    File partition = folder.toFile();
    long floor = Math.min(FLOOR_BYTES, partition.getTotalSpace() / 100 * FLOOR_PERCENT);
    return partition.getUsableSpace() - floor;
  }

  private record LocalFile(FileChannel channel) implements DiskFile {
    @Override
    public long size() throws IOException {
      return channel.size();
    }

    @Override
    public ByteBuffer read(long offset, int length) throws IOException {
      ByteBuffer bytes = ByteBuffer.allocate(length);
      while (bytes.position() < length) {
        bytes.limit(Math.min(length, bytes.position() + TRANSFER_BYTES));
        if (channel.read(bytes, offset + bytes.position()) < 0) {
          break;
        }
      }
      return bytes.flip();
    }

    @Override
    public void write(long offset, ByteBuffer bytes) throws IOException {
      ByteBuffer rest = bytes.slice();
      while (rest.position() < rest.capacity()) {
        rest.limit(Math.min(rest.capacity(), rest.position() + TRANSFER_BYTES));
        channel.write(rest, offset + rest.position());
      }
    }

    @Override
    public void truncate(long size) throws IOException {
      channel.truncate(size);
    }

    @Override
    public void sync() throws IOException {
      channel.force(false);
    }

    @Override
    public void close() {
      try {
        channel.close();
      } catch (IOException e) {
        LOG.debug("closing a file failed", e);
      }
    }
  }
}
