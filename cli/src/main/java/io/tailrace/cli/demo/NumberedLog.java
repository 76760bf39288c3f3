package io.tailrace.cli.demo;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Plays a web server: writes {@code app.log} and rotates it to {@code app-1.log} and so on. A
 * line's number fixes its text, so what was stored can be checked without keeping what was written.
 */
public final class NumberedLog {
  private static final List<String> PAGES =
      List.of("/", "/cart", "/search?q=water+wheel", "/docs/größen", "/商品/42", "/api/v1/orders");

  private final Path folder;
  private final int linesPerFile;
  private int written;

  public NumberedLog(Path folder, int linesPerFile) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.linesPerFile = linesPerFile;
  }

  /** The line with this number, which it starts with. The first is number 0. */
  public static String line(int number) {
    SplittableRandom random = new SplittableRandom(number);
    return number
        + " 192.0.2."
        + random.nextInt(256)
        + " \"GET "
        + PAGES.get(random.nextInt(PAGES.size()))
        + " HTTP/1.1\" 200 "
        + random.nextInt(90_000)
        + " \"Mozilla/5.0\" trace="
        + HexFormat.of().toHexDigits(random.nextLong());
  }

  public synchronized void append(int lines) throws IOException {
    Path current = folder.resolve("app.log");
    int end = written + lines;
    while (written < end) {
      if (written > 0 && written % linesPerFile == 0) {
        Files.move(current, folder.resolve("app-" + written / linesPerFile + ".log"));
      }
      try (Writer out = Files.newBufferedWriter(current, UTF_8, CREATE, APPEND)) {
        do {
          out.write(line(written++));
          out.write('\n');
        } while (written < end && written % linesPerFile != 0);
      }
    }
  }

  public synchronized int written() {
    return written;
  }

  public synchronized int rotations() {
    return Math.max(0, written - 1) / linesPerFile;
  }
}
