package io.tailrace.topology.flume;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Cuts a properties file into its logical lines, to number them. The JDK parses each. */
final class PropertyLines {
  /** UTF-8's byte order mark, read as ISO-8859-1. */
  private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

  private PropertyLines() {}

  /** Every property, in order, repeated and empty ones included. */
  static List<Property> parse(String text) {
    String body = text.startsWith(BYTE_ORDER_MARK) ? text.substring(3) : text;
    List<String> lines = body.lines().toList();
    List<Property> properties = new ArrayList<>();
    int next = 0;
    while (next < lines.size()) {
      int first = next++;
      String start = lines.get(first).replaceFirst("^[ \\t\\f]+", "");
      if (start.isEmpty() || start.equals("\\") || start.startsWith("#") || start.startsWith("!")) {
        continue;
      }
      while (next < lines.size() && continues(lines.get(next - 1))) {
        next++;
      }
      properties.add(property(String.join("\n", lines.subList(first, next)), first + 1));
    }
    return properties;
  }

  private static boolean continues(String line) {
    int end = line.length();
    while (end > 0 && line.charAt(end - 1) == '\\') {
      end--;
    }
    return (line.length() - end) % 2 == 1;
  }

  private static Property property(String source, int line) {
    Properties parsed = new Properties();
    try {
      parsed.load(new StringReader(source));
    } catch (IllegalArgumentException malformedEscape) {
      return new Property(source.strip().split("[\\s=:]", 2)[0], source, line, source, true);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    String key = parsed.stringPropertyNames().iterator().next();
    return new Property(key.trim(), parsed.getProperty(key, "").trim(), line, source, false);
  }
}
