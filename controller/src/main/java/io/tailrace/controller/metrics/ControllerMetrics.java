package io.tailrace.controller.metrics;

import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.cluster.identity.Credentials;
import io.tailrace.controller.fleet.AgentSession;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.controller.leader.Term;
import io.tailrace.monitoring.Gauge;
import io.tailrace.monitoring.Monitored;
import io.tailrace.monitoring.Series;
import io.tailrace.proto.control.ClusterStatus;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/** A controller's figures and probes. Only the leader speaks for the fleet. */
public final class ControllerMetrics implements Monitored {
  private final Leadership leadership;
  private final ZooKeeperClient zooKeeper;
  private final Credentials self;
  private FleetComponents components = new FleetComponents();
  private int epoch;

  public ControllerMetrics(Leadership leadership, ZooKeeperClient zooKeeper, Credentials self) {
    this.leadership = leadership;
    this.zooKeeper = zooKeeper;
    this.self = self;
  }

  @Override
  public void export(Series series) {
    series.addMillis(Gauge.CERTIFICATE_EXPIRY_TIMESTAMP_SECONDS, self.expiry().toEpochMilli());
    series.addMillis(
        Gauge.AUTHORITY_EXPIRY_TIMESTAMP_SECONDS,
        self.authority().getNotAfter().toInstant().toEpochMilli());
    Optional<Term> term = term();
    series.addFlag(Gauge.CONTROLLER_LEADER, term.isPresent());
    term.ifPresent(current -> exportFleet(current, series));
  }

  /** A standby is ready: it sends callers on to the leader, and can take over. */
  @Override
  public Optional<String> whyNotReady() {
    return zooKeeper.isConnected()
        ? Optional.empty()
        : Optional.of("is not connected to ZooKeeper");
  }

  @Override
  public Map<String, Supplier<Optional<String>>> probes() {
    return Map.of(
        "/leaderz", () -> term().isPresent() ? Optional.empty() : Optional.of("does not lead"));
  }

  /** The leader's thread may take a while to notice that ZooKeeper is gone. */
  private Optional<Term> term() {
    return leadership.currentTerm().filter(term -> zooKeeper.isConnected());
  }

  private void exportFleet(Term term, Series series) {
    if (term.store().epoch() != epoch) {
      // What agents counted in between is in the other leader's series.
      epoch = term.store().epoch();
      components = new FleetComponents();
    }
    // First: an old run's counts under the name of a new run would be counted again.
    Map<String, String> runs = new HashMap<>();
    for (AgentSession session : term.fleet().sessions()) {
      runs.put(session.registration().getAgent(), session.registration().getRunId());
    }
    ClusterStatus status = term.overview().status();
    FleetTopologies.export(status, series);
    FleetHosts.export(status, term, series);
    components.export(status.getNodesList(), runs, System.nanoTime(), series);
  }
}
