package io.tailrace.topology.template;

import io.tailrace.topology.setting.InvalidValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a template into names at its slashes, and each name into parts. */
final class TemplateParser {
  private static final int MAX_LENGTH = 2000;
  private static final Pattern ESCAPE =
      Pattern.compile("%(?:([\\w%])|\\{([\\w.-]+)}|\\[(\\w+)]|([{\\[]))");

  private final List<List<Part>> names = new ArrayList<>();
  private final List<Part> parts = new ArrayList<>();
  private final StringBuilder literal = new StringBuilder();

  private TemplateParser() {}

  /** Every name, in order. One between two slashes, or after the last, has no parts. */
  static List<List<Part>> parse(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new InvalidValueException("it is longer than " + MAX_LENGTH + " characters");
    }
    FileNames.requireLegal(text.replace('/', '-'));
    TemplateParser parser = new TemplateParser();
    parser.read(text);
    parser.endName();
    return parser.names;
  }

  private void read(String text) {
    Matcher escape = ESCAPE.matcher(text);
    int at = 0;
    while (escape.find()) {
      readLiteral(text.substring(at, escape.start()));
      at = escape.end();
      if (escape.group(1) != null) {
        readLetter(escape.group(1).charAt(0));
      } else if (escape.group(2) != null) {
        add(new Part.Header(escape.group(2)));
      } else if (escape.group(3) != null) {
        add(new Part.Host(host(escape.group(3))));
      } else {
        throw new InvalidValueException(
            "'%s' must be followed by a name and its closing bracket, as in %%{app} or %%[FQDN]"
                .formatted(escape.group()));
      }
    }
    readLiteral(text.substring(at));
  }

  private void readLetter(char letter) {
    switch (letter) {
      case '%' -> literal.append('%');
      case 'D' -> read("%m/%d/%y");
      // HDFS allows no colon in a name.
      case 'c' -> read("%a %b %e %H%%3A%M%%3A%S %Y");
      default -> add(new Part.Time(TimeEscape.of(letter).orElseThrow(() -> unknown(letter))));
    }
  }

  private static InvalidValueException unknown(char letter) {
    return new InvalidValueException(
        "%"
            + letter
            + " is not an escape; a date is %Y-%m-%d, a header %{name}, a percent sign %%");
  }

  private static HostEscape host(String word) {
    try {
      return HostEscape.valueOf(word.toUpperCase(Locale.ROOT));
    } catch (IllegalArgumentException e) {
      throw new InvalidValueException(
          "%[" + word + "] is not an escape; use %[localhost], %[IP] or %[FQDN]");
    }
  }

  private void readLiteral(String text) {
    for (int at = 0; at < text.length(); at++) {
      if (text.charAt(at) == '/') {
        endName();
      } else {
        literal.append(text.charAt(at));
      }
    }
  }

  private void add(Part part) {
    endLiteral();
    parts.add(part);
  }

  private void endLiteral() {
    if (!literal.isEmpty()) {
      parts.add(new Part.Literal(FileNames.requireLength(literal.toString(), FileNames.MAX_BYTES)));
      literal.setLength(0);
    }
  }

  private void endName() {
    endLiteral();
    names.add(List.copyOf(parts));
    parts.clear();
  }
}
