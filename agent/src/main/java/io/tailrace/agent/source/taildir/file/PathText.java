package io.tailrace.agent.source.taildir.file;

import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HexFormat;

/**
 * Paths as text. Names outside ASCII go through URIs, which keep their bytes: the JDK's other ways
 * spoil them in the POSIX locale, in which services often run.
 */
public final class PathText {
  private PathText() {}

  /** For people and patterns: the path's bytes read as UTF-8. */
  public static String of(Path absolute) {
    String text = absolute.toString();
    return isAscii(text) ? text : withoutLastSlash(absolute.toUri().getPath());
  }

  public static String nameOf(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** The folder with its last slash, so that a name can follow. */
  public static String folderOf(String path) {
    return path.substring(0, path.lastIndexOf('/') + 1);
  }

  /** For storage: {@link #decode} gives the same bytes back. */
  public static String encode(Path absolute) {
    return withoutLastSlash(absolute.toUri().getRawPath());
  }

  public static Path decode(String encoded) {
    return Path.of(URI.create("file://" + encoded));
  }

  public static Path resolve(Path folder, String name) {
    if (isAscii(name)) {
      return folder.resolve(name).normalize();
    }
    byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
    return decode(encode(folder) + "/" + HexFormat.of().withPrefix("%").formatHex(bytes));
  }

  private static String withoutLastSlash(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  private static boolean isAscii(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) > 127) {
        return false;
      }
    }
    return true;
  }
}
