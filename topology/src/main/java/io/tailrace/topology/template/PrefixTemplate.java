package io.tailrace.topology.template;

import io.tailrace.topology.setting.InvalidValueException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The start of a file's name, with Flume's escapes. What comes before a slash names a folder. */
public final class PrefixTemplate {
  private final List<List<Part>> names;

  private PrefixTemplate(List<List<Part>> names) {
    this.names = names;
  }

  public static PrefixTemplate parse(String text) {
    List<List<Part>> parsed = TemplateParser.parse(text);
    List<Part> prefix = parsed.get(parsed.size() - 1);
    List<List<Part>> names = new ArrayList<>(parsed.subList(0, parsed.size() - 1));
    names.removeIf(List::isEmpty);
    PathTemplate.requireNoClimb(names);
    if (prefix.isEmpty()) {
      throw new InvalidValueException(
          "it is empty, so every file's name would begin with a dot and be hidden");
    }
    for (Part part : prefix) {
      if (part instanceof Part.Literal literal) {
        FileNames.requireLength(literal.text(), FileNames.MAX_PREFIX_BYTES);
      }
    }
    names.add(prefix);
    return new PrefixTemplate(List.copyOf(names));
  }

  /** Folders, then the prefix itself. */
  List<List<Part>> names() {
    return names;
  }

  /** Whether the first folder below the path's fixed part begins with an underscore. */
  public boolean hidesFolders(PathTemplate path) {
    return foldersBelow(path).stream()
        .limit(1)
        .anyMatch(
            name -> name.get(0) instanceof Part.Literal start && start.text().startsWith("_"));
  }

  /** The names between the path's fixed part and a file. */
  List<List<Part>> foldersBelow(PathTemplate path) {
    return Stream.concat(path.variableNames().stream(), names.stream().limit(names.size() - 1L))
        .toList();
  }
}
