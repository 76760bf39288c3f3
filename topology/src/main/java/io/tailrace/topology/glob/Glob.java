package io.tailrace.topology.glob;

import io.tailrace.topology.setting.InvalidValueException;

/** Translates the glob for one file or folder name into a regular expression. */
final class Glob {
  private final String glob;
  private final StringBuilder regex = new StringBuilder();
  private int at;
  private int openBraces;

  private Glob(String glob) {
    this.glob = glob;
  }

  static boolean isLiteral(String glob) {
    return glob.chars().noneMatch(c -> "*?[{\\".indexOf(c) >= 0);
  }

  static String toRegex(String glob) {
    return new Glob(glob).translate();
  }

  private String translate() {
    while (at < glob.length()) {
      char c = glob.charAt(at++);
      if (c == '*') {
        regex.append(".*");
      } else if (c == '?') {
        regex.append('.');
      } else if (c == '[') {
        translateClass();
      } else if (c == '{') {
        openBraces++;
        regex.append("(?:");
      } else if (c == ',' && openBraces > 0) {
        regex.append('|');
      } else if (c == '}' && openBraces > 0) {
        openBraces--;
        regex.append(')');
      } else {
        appendLiteral(c == '\\' && at < glob.length() ? glob.charAt(at++) : c);
      }
    }
    if (openBraces > 0) {
      throw unclosed('{');
    }
    return regex.toString();
  }

  private void translateClass() {
    regex.append('[');
    if (glob.startsWith("!", at) || glob.startsWith("^", at)) {
      regex.append('^');
      at++;
    }
    int end = glob.indexOf(']', at + 1);
    if (end < 0) {
      throw unclosed('[');
    }
    for (char c : glob.substring(at, end).toCharArray()) {
      if (c == '-') {
        regex.append(c);
      } else {
        appendLiteral(c);
      }
    }
    regex.append(']');
    at = end + 1;
  }

  private void appendLiteral(char c) {
    if (c < 128 && !Character.isLetterOrDigit(c)) {
      regex.append('\\');
    }
    regex.append(c);
  }

  private InvalidValueException unclosed(char bracket) {
    return new InvalidValueException(
        "'%c' is not closed in '%s'; write \\%c for the character itself"
            .formatted(bracket, glob, bracket));
  }
}
