package io.tailrace.agent.source.taildir.file;

import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;

/** How a file is packed. */
public enum Compression {
  NONE,
  GZIP,
  /** A format that cannot be read here. */
  OTHER;

  private static final String GZIP_MAGIC = "1f8b";
  private static final int MAGIC_BYTES = 10;

  /** Those of xz, zstd, lz4, zip, 7z, lzop, compress, lzma, lzip and snappy. */
  private static final List<String> OTHER_MAGICS =
      List.of(
          "fd377a585a00",
          "28b52ffd",
          "04224d18",
          "504b0304",
          "377abcaf271c",
          "894c5a4f",
          "1f9d",
          "5d000080",
          "4c5a495001",
          "ff060000734e");

  private static final Set<String> OTHER_EXTENSIONS =
      Set.of("bz2", "xz", "zst", "lz4", "zip", "7z", "lzo", "Z", "lzma", "lz", "br", "snappy");

  /** Judges by the first bytes, and by the name where the format has no mark of its own. */
  public static Compression of(Content file, String name) throws IOException {
    byte[] first = new byte[MAGIC_BYTES];
    String hex = HexFormat.of().formatHex(first, 0, file.read(0, first, 0, first.length));
    if (hex.startsWith(GZIP_MAGIC) || (name.endsWith(".gz") && GZIP_MAGIC.startsWith(hex))) {
      return GZIP;
    }
    boolean bzip2 = hex.startsWith("425a68") && hex.endsWith("314159265359");
    return bzip2
            || OTHER_MAGICS.stream().anyMatch(hex::startsWith)
            || OTHER_EXTENSIONS.contains(extension(name))
        ? OTHER
        : NONE;
  }

  public static boolean isArchiveName(String name) {
    return name.endsWith(".gz") || OTHER_EXTENSIONS.contains(extension(name));
  }

  private static String extension(String name) {
    int dot = name.lastIndexOf('.');
    return dot < 0 ? "" : name.substring(dot + 1);
  }
}
