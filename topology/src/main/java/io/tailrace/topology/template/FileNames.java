package io.tailrace.topology.template;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.text.Printable;
import java.util.HexFormat;
import java.util.zip.CRC32;

/** The rules for one name of a file or folder, and how text from events is made to follow them. */
public final class FileNames {
  /** The limit of HDFS and of most local file systems. */
  static final int MAX_BYTES = 255;

  /** Leaves room in a file's name for its number, its writer's mark and three affixes. */
  static final int MAX_PREFIX_BYTES = 128;

  private static final int MAX_AFFIX_BYTES = 30;
  private static final HexFormat HEX = HexFormat.of().withUpperCase();

  private FileNames() {}

  /** Checks fixed text that goes into a file's name. */
  public static String affix(String text) {
    requireLegal(text);
    return requireLength(text, MAX_AFFIX_BYTES);
  }

  static void requireLegal(String text) {
    text.codePoints()
        .filter(FileNames::isIllegal)
        .findFirst()
        .ifPresent(
            c -> {
              throw new InvalidValueException(
                  "the name of a file or folder cannot hold '"
                      + Printable.of(Character.toString(c))
                      + "'");
            });
  }

  static String requireLength(String text, int maxBytes) {
    if (text.getBytes(UTF_8).length > maxBytes) {
      throw new InvalidValueException("a name in it is longer than " + maxBytes + " bytes");
    }
    return text;
  }

  /**
   * Percent-encodes what would make a value illegal, more than one name, or hidden.
   *
   * @param leading whether nothing but dots comes before the value in its name
   */
  static String encode(String value, boolean leading) {
    StringBuilder out = new StringBuilder();
    for (int c : value.codePoints().toArray()) {
      if (isIllegal(c) || (leading && out.isEmpty() && (c == '.' || c == '_'))) {
        for (byte b : Character.toString(c).getBytes(UTF_8)) {
          out.append('%').append(HEX.toHexDigits(b));
        }
      } else {
        out.appendCodePoint(c);
      }
    }
    return out.toString();
  }

  /** The name if it fits; else its start, and a checksum that keeps long names apart. */
  static String shorten(String name, int maxBytes) {
    byte[] bytes = name.getBytes(UTF_8);
    if (bytes.length <= maxBytes) {
      return name;
    }
    CRC32 checksum = new CRC32();
    checksum.update(bytes);
    String mark = "~" + HEX.toHexDigits((int) checksum.getValue());
    int end = maxBytes - mark.length();
    while ((bytes[end] & 0xC0) == 0x80) {
      end--;
    }
    return new String(bytes, 0, end, UTF_8) + mark;
  }

  private static boolean isIllegal(int c) {
    return switch (Character.getType(c)) {
      case Character.CONTROL,
          Character.FORMAT,
          Character.SURROGATE,
          Character.LINE_SEPARATOR,
          Character.PARAGRAPH_SEPARATOR ->
          true;
      default -> c == '/' || c == ':' || c == '\\';
    };
  }
}
