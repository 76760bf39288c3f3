package io.tailrace.controller.diagnosis;

import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.proto.why.Diagnosis;
import io.tailrace.proto.why.Diagnosis.Effect;
import io.tailrace.proto.why.Explanation;
import io.tailrace.topology.model.Names;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns a snapshot into an explanation: finds each cause where it begins, and merges its hosts. */
final class Diagnoser {
  private static final int MOST_DIAGNOSES = 20;
  private static final int MOST_AGENTS = 10;
  private static final int MOST_NODES = 100;
  private static final Pattern NUMBER = Pattern.compile("\\d+");

  /** What findings share that are one cause. Named nodes often repeat one component. */
  private record Likeness(String topology, Cause cause, String component, String text) {
    static Likeness of(Finding finding) {
      String text =
          switch (finding.cause()) {
            case OTHER, PLAN_REFUSED ->
                NUMBER.matcher(finding.error().replace(finding.agent(), "")).replaceAll("");
            case EMPTY_GROUP, NO_RECEIVER, DRAINED -> finding.node();
            // A lost receiver and a lost sender have different effects.
            case AGENT_DOWN, AGENT_STALE -> finding.behind().isEmpty() ? "" : finding.node();
            case PAUSED -> finding.component();
            default -> finding.target().getType();
          };
      return new Likeness(
          finding.topology(), finding.cause(), Names.withoutNode(finding.component()), text);
    }
  }

  /**
   * @param findings the worst and oldest first
   * @param reach how many hosts have it, or are behind it
   */
  private record Group(List<Finding> findings, Tailback tailback, long reach) {
    Finding first() {
      return findings.get(0);
    }
  }

  private final Snapshot snapshot;
  private final Wiring wiring;
  private final Subject subject;

  Diagnoser(Snapshot snapshot, String subject) {
    this.snapshot = snapshot;
    wiring = new Wiring(snapshot.hosts());
    this.subject = new Subject(subject, snapshot, wiring);
  }

  Explanation explain() {
    Map<Boolean, List<Finding>> byConcern =
        findings()
            .filter(finding -> !isExcused(finding))
            .collect(Collectors.partitioningBy(subject::concerns));
    List<Group> groups = merged(byConcern.getOrDefault(true, List.of()));
    Set<Likeness> others =
        byConcern.getOrDefault(false, List.of()).stream()
            .map(Likeness::of)
            .collect(Collectors.toCollection(HashSet::new));
    groups.forEach(group -> others.remove(Likeness.of(group.first())));
    Overall overall = new Overall(snapshot, subject);
    Explanation.Builder explanation =
        Explanation.newBuilder()
            .setTimeMillis(snapshot.timeMillis())
            .addAllDiagnoses(groups.stream().limit(MOST_DIAGNOSES).map(this::diagnosis).toList())
            .setOmitted(Math.max(0, groups.size() - MOST_DIAGNOSES))
            .setElsewhere(others.size())
            .addAllNotes(overall.notes());
    if (groups.isEmpty()) {
      return explanation.setVerdict(overall.verdict()).setSummary(overall.summary()).build();
    }
    Diagnosis first = explanation.getDiagnoses(0);
    return explanation.setVerdict(first.getEffect()).setSummary(first.getSummary()).build();
  }

  private Stream<Finding> findings() {
    long now = snapshot.timeMillis();
    List<Finding> findings = new ArrayList<>(ofTopologies());
    snapshot
        .graphs()
        .forEach(
            graph -> findings.addAll(new NodeCheck(graph, snapshot.hosts(), wiring).findings()));
    for (Host host : snapshot.hosts()) {
      findings.addAll(new HostCheck(host, wiring, now).findings());
      if (host.drained() && host.agent().equals(subject.name())) {
        String node = host.status().getNodeNamesList().stream().findFirst().orElse("");
        findings.add(NodeCheck.drained(host, node, Effect.SILENT, List.of()));
      }
      for (Part part : host.isAbsent() ? List.<Part>of() : wiring.partsOn(host)) {
        findings.addAll(
            part.source
                ? SourceCheck.findings(part, now)
                : new SinkCheck(part, wiring, now).findings());
      }
    }
    return findings.stream();
  }

  private List<Finding> ofTopologies() {
    String name = subject.name();
    boolean unused =
        snapshot.agents().contains(name)
            && snapshot.hosts().stream().noneMatch(host -> host.agent().equals(name));
    if (unused || (snapshot.topologies().isEmpty() && snapshot.hosts().isEmpty())) {
      String error =
          unused ? "no topology names it, or matches its labels" : "no topology has been applied";
      return List.of(
          Finding.ofNode(Cause.NO_TOPOLOGY, Effect.SILENT, "", "", name, error, List.of()));
    }
    return snapshot.topologies().stream()
        .filter(topology -> !topology.getProblem().isEmpty())
        .map(
            topology ->
                Finding.ofNode(
                    Cause.PLAN_REFUSED,
                    Effect.WARNING,
                    topology.getName(),
                    "",
                    "",
                    topology.getProblem(),
                    List.of()))
        .toList();
  }

  /** A muted host's faults are not the fleet's, unless others wait for it. */
  private boolean isExcused(Finding finding) {
    return wiring
            .host(finding.topology(), finding.agent())
            .filter(host -> host.status().hasMute())
            .isPresent()
        && !finding.agent().equals(subject.name())
        && !isWaitedFor(finding);
  }

  /** Directly, or behind the muted host's own full journal. */
  private static boolean isWaitedFor(Finding finding) {
    boolean stuck = finding.effect() == Effect.STUCK;
    if (stuck && finding.behind().stream().anyMatch(part -> !part.host.status().hasMute())) {
      return true;
    }
    return (stuck || finding.effect() == Effect.SLOW)
        && new Tailback(finding.behind()).holdsUp(host -> !host.status().hasMute());
  }

  private List<Group> merged(List<Finding> findings) {
    Comparator<Finding> worstFirst =
        Comparator.comparing(Finding::effect)
            .thenComparing(finding -> !subject.isCulprit(finding))
            .thenComparingLong(Diagnoser::since)
            .thenComparing(Finding::agent, subject.agentOrder());
    return findings.stream()
        .sorted(worstFirst)
        .collect(Collectors.groupingBy(Likeness::of, LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream()
        .map(Diagnoser::group)
        .sorted(
            Comparator.comparing((Group group) -> group.first().effect())
                .thenComparingLong(group -> -group.reach())
                .thenComparingLong(group -> since(group.first())))
        .toList();
  }

  private static Group group(List<Finding> findings) {
    Tailback tailback =
        new Tailback(
            findings.stream()
                .filter(
                    finding -> finding.effect() == Effect.STUCK || finding.effect() == Effect.SLOW)
                .flatMap(finding -> finding.behind().stream())
                .toList());
    long reach =
        Stream.concat(findings.stream().map(Finding::agent), tailback.agents()).distinct().count();
    return new Group(findings, tailback, reach);
  }

  private Diagnosis diagnosis(Group group) {
    Finding first = group.first();
    List<String> agents =
        group.findings().stream()
            .map(Finding::agent)
            .filter(agent -> !agent.isEmpty())
            .distinct()
            .sorted(subject.agentOrder())
            .toList();
    List<String> nodes =
        group.findings().stream()
            .map(Finding::node)
            .filter(node -> !node.isEmpty())
            .distinct()
            .toList();
    Diagnosis.Builder diagnosis =
        Diagnosis.newBuilder()
            .setCause(first.cause())
            .setEffect(first.effect())
            .setTopology(first.topology())
            .setNode(first.node())
            .setComponent(first.component())
            .setAgent(first.agent())
            .setHosts(agents.size())
            .addAllAgents(agents.stream().limit(MOST_AGENTS).toList())
            .addAllNodes(nodes.stream().limit(MOST_NODES).toList())
            .setSummary(Headlines.of(first, agents, nodes.size()))
            .setError(first.error())
            .addAllWaiters(group.tailback().waiters(subject.agentOrder()))
            .addAllAdvice(new Advice(first, snapshot.topologies().size() > 1).steps());
    first.sinceMillis().ifPresent(diagnosis::setSinceMillis);
    group.tailback().fullInMillis().ifPresent(diagnosis::setFullInMillis);
    return diagnosis.build();
  }

  private static long since(Finding finding) {
    return finding.sinceMillis().orElse(Long.MAX_VALUE);
  }
}
