package io.tailrace.topology.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.topology.read.Problems;
import io.tailrace.topology.read.UnreadableException;
import java.util.Map;

/** Parses a YAML file that is no topology, with the same limits and messages. */
public final class PlainYaml {
  private PlainYaml() {}

  /** The file's top-level fields, which are whole only if no error was reported. */
  public static Map<String, Item.Field> fields(byte[] content, Problems problems) {
    String text = new String(content, UTF_8);
    if (text.indexOf(0) >= 0) {
      problems.error(0, "the file is binary or UTF-16; save it as UTF-8 text");
      return Map.of();
    }
    try {
      Item root = Document.parse(text, problems);
      if (root instanceof Item.Mapping mapping) {
        return mapping.fields();
      } else if (!(root instanceof Item.Absent)) {
        problems.error(root.line(), "the file must be a map of 'key: value' pairs");
      }
    } catch (UnreadableException e) {
      problems.stoppedBy(e);
    }
    return Map.of();
  }
}
