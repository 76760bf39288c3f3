package io.tailrace.cluster;

import com.google.protobuf.Parser;
import io.tailrace.cluster.identity.Keys;
import java.io.IOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Small files that are replaced whole. */
public final class StateFiles {
  private StateFiles() {}

  /** After a crash the file holds the old content or the new. */
  public static void replace(Path file, byte[] content) throws IOException {
    Path next = file.resolveSibling("." + file.getFileName() + ".next");
    Files.write(next, content);
    sync(next);
    Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    sync(Objects.requireNonNull(file.toAbsolutePath().getParent()));
  }

  /**
   * As {@link #replace}, for a file that only its owner may read. Several processes may do so at
   * once.
   */
  public static void replaceSecret(Path file, byte[] content) throws IOException {
    Path folder = Objects.requireNonNull(file.toAbsolutePath().getParent());
    Path next = folder.resolve("." + file.getFileName() + "." + Keys.randomHex(4));
    try {
      createSecret(next, content);
      Files.move(next, file, StandardCopyOption.ATOMIC_MOVE);
    } catch (AccessDeniedException e) {
      throw new AccessDeniedException(file.toString());
    } catch (NoSuchFileException e) {
      throw new NoSuchFileException(folder.toString());
    } finally {
      Files.deleteIfExists(next);
    }
    sync(folder);
  }

  private static void createSecret(Path file, byte[] content) throws IOException {
    try (FileChannel channel =
        FileChannel.open(
            file,
            Set.of(StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE),
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")))) {
      Channels.newOutputStream(channel).write(content);
      channel.force(true);
    }
  }

  public static <T> Optional<T> read(Path file, Parser<T> parser) throws IOException {
    if (Files.notExists(file)) {
      return Optional.empty();
    }
    return Optional.of(Formats.parse(file.toString(), Files.readAllBytes(file), parser));
  }

  /** Makes a file's content durable, or a folder's names. */
  public static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
