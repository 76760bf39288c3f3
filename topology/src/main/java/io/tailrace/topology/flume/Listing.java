package io.tailrace.topology.flume;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.topology.read.Problems;
import io.tailrace.topology.read.UnreadableException;
import io.tailrace.topology.text.Suggestions;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * One of an agent's lists, such as {@code a1.sinks}.
 *
 * @param names every name in the list
 * @param members the keys of those that have any
 */
record Listing(String noun, String key, List<String> names, Map<String, Keys> members) {
  private static final int MOST_NAMES = 1000;

  /** Takes the list of this kind of component, and all keys under it, from an agent's keys. */
  static Listing take(Keys agent, String noun, Problems problems) {
    String kind = noun + "s";
    Optional<Property> list = agent.take(kind).filter(property -> property.defect().isEmpty());
    List<String> names = list.map(Keys::words).orElse(List.of());
    int line = list.map(Property::line).orElse(0);
    if (names.size() > MOST_NAMES) {
      throw new UnreadableException(line, "an agent has at most " + MOST_NAMES + " " + kind);
    }
    Keys all = agent.split(kind);
    Map<String, Keys> members = new LinkedHashMap<>();
    for (String name : names) {
      Keys keys = all.split(name);
      if (keys.isEmpty()) {
        problems.warning(
            line, noun + " " + quoted(name) + " has no settings, and is left out" + advice(name));
      } else {
        problems.checkName(line, noun, name);
        members.put(name, keys);
      }
    }
    Listing listing = new Listing(noun, agent.fullKey(kind), names, members);
    listing.warnOfUnlisted(all, problems);
    return listing;
  }

  private void warnOfUnlisted(Keys rest, Problems problems) {
    List<String> vacant = names.stream().filter(name -> !has(name)).toList();
    for (String key : rest.remaining()) {
      String name = key.split("\\.", 2)[0];
      Keys unlisted = rest.split(name);
      if (!unlisted.isEmpty()) {
        problems.warning(
            unlisted.line(),
            () -> absence(name) + ", so its keys are ignored" + hint(name, vacant));
      }
    }
    rest.finish();
  }

  boolean has(String name) {
    return members.containsKey(name);
  }

  /** Says why a name is not a member. */
  String whyNot(String name) {
    return absence(name) + (advice(name).isEmpty() ? hint(name, names) : advice(name));
  }

  private static String advice(String name) {
    if (name.contains(",")) {
      return "; separate names with spaces, not commas";
    }
    return name.contains("\"") || name.contains("'") ? "; write names without quotes" : "";
  }

  private String absence(String name) {
    return noun
        + " "
        + quoted(name)
        + (names.contains(name) ? " has no settings" : " is not in " + key);
  }

  private String hint(String name, List<String> candidates) {
    List<String> plain = candidates.stream().filter(each -> advice(each).isEmpty()).toList();
    return names.contains(name) ? "" : Suggestions.hint(name, plain);
  }
}
