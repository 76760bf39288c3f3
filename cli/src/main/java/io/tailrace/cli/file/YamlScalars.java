package io.tailrace.cli.file;

import com.google.gson.JsonPrimitive;

/** Any text, such as a path, as a value in a YAML file that ctl writes from a template. */
public final class YamlScalars {
  private YamlScalars() {}

  /** A JSON string is a YAML string too, whatever characters it holds. */
  public static String quoted(String text) {
    return new JsonPrimitive(text).toString();
  }

  /** Likewise for a topology, in which no part of it is then taken for a variable. */
  public static String literal(String text) {
    return quoted(text.replace("${", "$${"));
  }
}
