package io.tailrace.topology.importer;

import com.google.common.base.Strings;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.model.Names;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Names nodes after what tells them apart, since most Flume agents are called a1. */
final class NodeNames {
  private static final int LONGEST = 58;

  /** A folder's name is a candidate only where there are agents to tell apart. */
  private static final int WITHOUT_FOLDER = 3;

  private static final Pattern BLAND_WORDS =
      Pattern.compile("(?i)(agent|flume|config|conf|etc|jobs?|properties|[\\W_\\d])++");

  private NodeNames() {}

  static void assign(List<Agent> agents, Set<String> taken) {
    for (Agent agent : agents) {
      String best =
          candidates(agent).stream()
              .limit(agents.size() > 1 ? Long.MAX_VALUE : WITHOUT_FOLDER)
              .filter(name -> !isBland(name))
              .filter(
                  name ->
                      agents.stream().filter(each -> candidates(each).contains(name)).count() == 1)
              .findFirst()
              .orElseGet(() -> fallback(agent, agents));
      agent.name = unique(best, taken);
    }
  }

  /** "web" for web1 and web2. */
  static String ofGroup(List<Agent> members, Set<String> taken) {
    String shared =
        members.stream()
            .map(member -> member.name)
            .reduce(Strings::commonPrefix)
            .orElseThrow()
            .replaceFirst("[-_\\d]+$", "");
    return unique(
        shared.length() > 1 ? shared : members.get(0).sources.get(0).getType() + "-hosts", taken);
  }

  /** A valid name that is not among {@code taken}, to which it is added. */
  static String unique(String wanted, Set<String> taken) {
    String plain = wanted.replaceAll("[^\\w-]+", "-").replaceAll("^-+|-+$", "");
    String base = plain.isEmpty() ? "node" : plain.substring(0, Math.min(plain.length(), LONGEST));
    String name = Names.isValid(wanted) ? wanted : base;
    for (int number = 2; !taken.add(name); number++) {
      name = base + "-" + number;
    }
    return name;
  }

  private static List<String> candidates(Agent agent) {
    Path folder = agent.file.getParent();
    String folderName =
        folder == null || folder.getFileName() == null || !isBland(agent.fileStem())
            ? ""
            : folder.getFileName().toString();
    return List.of(
        Addresses.shortName(agent.address), agent.flumeName, agent.fileStem(), folderName);
  }

  private static String fallback(Agent agent, List<Agent> agents) {
    boolean alone =
        agents.stream()
            .allMatch(each -> each.equals(agent) || !each.flumeName.equals(agent.flumeName));
    return alone ? agent.flumeName : agent.fileStem() + "-" + agent.flumeName;
  }

  private static boolean isBland(String name) {
    return BLAND_WORDS.matcher(name).replaceAll("").length() < 2;
  }
}
