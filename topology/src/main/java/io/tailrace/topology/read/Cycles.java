package io.tailrace.topology.read;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the sources whose events would come back to them. */
final class Cycles {
  private record Visit(String source, Iterator<Map.Entry<String, Integer>> hops) {}

  /** From source to source, with the line of the sink between them. */
  private final Map<String, Map<String, Integer>> hops = new LinkedHashMap<>();

  private final Set<String> seen = new HashSet<>();

  void add(String from, String to, int line) {
    hops.computeIfAbsent(from, unused -> new LinkedHashMap<>()).putIfAbsent(to, line);
  }

  void report(Problems problems) {
    for (String start : hops.keySet()) {
      if (!seen.contains(start)) {
        walk(start, problems);
      }
    }
  }

  /** Depth first, without recursion, since a chain may be as long as the file. */
  private void walk(String start, Problems problems) {
    Deque<Visit> stack = new ArrayDeque<>();
    Set<String> path = new LinkedHashSet<>();
    stack.push(enter(start, path));
    while (!stack.isEmpty()) {
      Visit visit = stack.element();
      if (!visit.hops().hasNext()) {
        path.remove(stack.pop().source());
        continue;
      }
      Map.Entry<String, Integer> hop = visit.hops().next();
      String to = hop.getKey();
      if (path.contains(to)) {
        List<String> cycle =
            new ArrayList<>(path.stream().dropWhile(at -> !at.equals(to)).toList());
        cycle.add(to);
        problems.error(hop.getValue(), "events would go in a cycle: " + String.join(" -> ", cycle));
      } else if (!seen.contains(to)) {
        stack.push(enter(to, path));
      }
    }
  }

  private Visit enter(String source, Set<String> path) {
    seen.add(source);
    path.add(source);
    return new Visit(source, hops.getOrDefault(source, Map.of()).entrySet().iterator());
  }
}
