package io.tailrace.cluster;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Keeps other processes out of a folder. The kernel releases it however its holder ends. */
public final class FolderLock implements Closeable {
  private final FileChannel file;

  private FolderLock(Path folder) throws IOException {
    file = FileChannel.open(fileIn(Files.createDirectories(folder)), CREATE, WRITE);
  }

  /** The file that is locked. It stays when the lock is released. */
  public static Path fileIn(Path folder) {
    return folder.resolve("owner.lock");
  }

  /** Makes the folder if need be, and locks it. Empty if it is in use. */
  public static Optional<FolderLock> tryTake(Path folder) throws IOException {
    FolderLock lock = new FolderLock(folder);
    try {
      if (lock.file.tryLock() != null) {
        return Optional.of(lock);
      }
    } catch (OverlappingFileLockException e) {
      // In use by this same process.
    }
    lock.close();
    return Optional.empty();
  }

  /** Makes the folder if need be, and tells whether it could be locked just now. */
  public static boolean isFree(Path folder) throws IOException {
    Optional<FolderLock> lock = tryTake(folder);
    if (lock.isPresent()) {
      lock.get().close();
    }
    return lock.isPresent();
  }

  /** Makes the folder if need be, and waits for its lock. */
  public static FolderLock take(Path folder) throws IOException {
    FolderLock lock = new FolderLock(folder);
    lock.file.lock();
    return lock;
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
