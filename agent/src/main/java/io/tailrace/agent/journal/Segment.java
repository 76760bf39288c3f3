package io.tailrace.agent.journal;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One file of a journal.
 *
 * @param base the journal position of its first byte
 * @param epoch drawn at the start during which it was written
 */
record Segment(long base, String epoch) {
  private static final Pattern FILE_NAME =
      Pattern.compile("([0-7][0-9a-f]{15})-([0-9a-f]{16})\\.segment");

  static Optional<Segment> named(String fileName) {
    Matcher parts = FILE_NAME.matcher(fileName);
    return parts.matches()
        ? Optional.of(new Segment(HexFormat.fromHexDigitsToLong(parts.group(1)), parts.group(2)))
        : Optional.empty();
  }

  String fileName() {
    return HexFormat.of().toHexDigits(base) + "-" + epoch + ".segment";
  }
}
