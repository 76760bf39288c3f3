package io.tailrace.agent.testing;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Looks at and copies folders. */
public final class Folders {
  private Folders() {}

  /** The files at any depth whose path below the folder holds {@code part}, sorted. */
  public static List<Path> find(Path folder, String part) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      return paths
          .filter(
              path ->
                  Files.isRegularFile(path) && folder.relativize(path).toString().contains(part))
          .sorted()
          .toList();
    }
  }

  public static void copy(Path from, Path to) throws IOException {
    for (Path file : find(from, "")) {
      Path copy = to.resolve(from.relativize(file));
      Files.createDirectories(copy.getParent());
      Files.copy(file, copy);
    }
  }

  /** Flips the bits of one byte, {@code fraction} of the way through a file. */
  public static void flipByte(Path file, double fraction) throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    bytes[(int) (bytes.length * fraction)] ^= (byte) 0xFF;
    Files.write(file, bytes);
  }
}
