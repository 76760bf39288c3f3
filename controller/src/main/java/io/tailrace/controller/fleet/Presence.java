package io.tailrace.controller.fleet;

import static java.util.stream.Collectors.joining;

import io.tailrace.controller.Patience;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.control.Refusal;
import java.util.Collection;
import java.util.Optional;

/** Which agents a change can reach, and which have taken theirs. Thread-safe. */
public final class Presence {
  private final ClusterStore store;
  private final Fleet fleet;
  private final Patience patience;

  public Presence(ClusterStore store, Fleet fleet, Patience patience) {
    this.store = store;
    this.fleet = fleet;
    this.patience = patience;
  }

  /** Why an agent cannot be reached with a change, if it cannot. */
  public Optional<String> absence(String agent) {
    Optional<AgentSession> session = fleet.session(agent).filter(AgentSession::isConnected);
    if (session.isEmpty()) {
      return Optional.of(
          Records.hasRegistered(store.assignment(agent))
              ? "the agent is not connected"
              : "no agent of this name has connected");
    }
    if (session.get().report().isEmpty()
        || session.get().silence().compareTo(patience.stale().plus(session.get().leeway())) > 0) {
      return Optional.of("the agent is connected, but does not report");
    }
    return Optional.empty();
  }

  public boolean isPresent(String agent) {
    return absence(agent).isEmpty();
  }

  public boolean isAnyPresent(Collection<String> agents) {
    return agents.stream().anyMatch(this::isPresent);
  }

  /** Whether a change would reach it now: it is present, and can read its znode. */
  public boolean isInTouch(String agent) {
    return isPresent(agent) && fleet.lastReport(agent).getAssignmentProblem().isEmpty();
  }

  /**
   * Whether it is out of touch for so short a time that it may only be restarting, or finding this
   * leader.
   */
  public boolean isExpected(String agent) {
    Assignment assignment = store.assignment(agent);
    if (isInTouch(agent) || !Records.hasRegistered(assignment) || Records.isMuted(assignment)) {
      return false;
    }
    return fleet.isGathering()
        || fleet
            .session(agent)
            .filter(
                session ->
                    session.outOfTouch().compareTo(patience.absent().plus(session.leeway())) < 0)
            .isPresent();
  }

  /** Whether it is away, and an operator has said not to wait for it. */
  public boolean isWrittenOff(String agent) {
    return Records.isMuted(store.assignment(agent)) && !isPresent(agent);
  }

  /** Whether the agent is connected, and has done what it can of its latest assignment. */
  public boolean hasActed(String agent) {
    return fleet
        .liveReport(agent)
        .filter(report -> report.getClusterId().equals(store.clusterId()))
        .filter(report -> report.getGeneration() >= store.assignment(agent).getGeneration())
        .isPresent();
  }

  /** Whether it reports that it runs its plan of a topology, or has stopped it if it has none. */
  public boolean runsItsPlan(String topology, String agent) {
    String assigned = store.assignment(agent).getPlanHashesOrDefault(topology, "");
    return hasActed(agent)
        && assigned.equals(fleet.lastReport(agent).getPlanHashesOrDefault(topology, ""));
  }

  /** The agent's refusal of its latest assignment, not of an earlier one. */
  public Optional<Refusal> refusal(String topology, String agent) {
    return hasActed(agent)
        ? Optional.ofNullable(fleet.lastReport(agent).getRefusalsMap().get(topology))
        : Optional.empty();
  }

  /** Unless the agent is away, or has not reported often enough to tell. */
  public Optional<Rates> rates(String topology, String agent) {
    ReportWindow window = fleet.window(agent);
    return window.hasRates() && isPresent(agent)
        ? Optional.of(window.of(topology))
        : Optional.empty();
  }

  /** Why an agent is too old for a plan, if it is. */
  public Optional<String> lack(String agent, Collection<String> features) {
    return fleet
        .session(agent)
        .filter(session -> !session.features().containsAll(features))
        .map(
            session ->
                "version %s is too old for its plan; it lacks: %s"
                    .formatted(
                        session.registration().getVersion(),
                        features.stream()
                            .filter(feature -> !session.features().contains(feature))
                            .collect(joining(", "))));
  }
}
