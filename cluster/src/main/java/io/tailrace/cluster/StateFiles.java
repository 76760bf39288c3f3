package io.tailrace.cluster;

import com.google.protobuf.Parser;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Objects;
import java.util.Optional;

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

  public static <T> Optional<T> read(Path file, Parser<T> parser) throws IOException {
    if (Files.notExists(file)) {
      return Optional.empty();
    }
    return Optional.of(Formats.parse(file.toString(), Files.readAllBytes(file), parser));
  }

  private static void sync(Path path) throws IOException {
    try (FileChannel channel = FileChannel.open(path)) {
      channel.force(true);
    }
  }
}
