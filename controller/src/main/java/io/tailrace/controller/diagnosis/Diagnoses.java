package io.tailrace.controller.diagnosis;

import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.fleet.Rates;
import io.tailrace.controller.leader.Term;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.TopologySummary;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.identity.Enrolment;
import io.tailrace.proto.why.Explanation;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Answers "why", from what the leader knows when it is asked. Thread-safe. */
public final class Diagnoses {
  private final Term term;

  public Diagnoses(Term term) {
    this.term = term;
  }

  /** Of a node, a component, an agent or a topology; of the whole cluster for an empty name. */
  public Explanation explain(String subject) throws IOException {
    return new Diagnoser(snapshot(), subject).explain();
  }

  private Snapshot snapshot() throws IOException {
    ClusterStatus status = term.overview().status();
    long now = System.currentTimeMillis();
    List<FlowGraph> graphs = new ArrayList<>();
    for (TopologySummary topology : status.getTopologiesList()) {
      graphs.add(term.flows().shape(topology));
    }
    List<Host> hosts = status.getNodesList().stream().map(this::host).toList();
    return new Snapshot(
        now, status.getTopologiesList(), graphs, hosts, Set.copyOf(term.store().agents()));
  }

  private Host host(NodeStatus status) {
    String agent = status.getAgent();
    Presence presence = term.parts().presence();
    Assignment assignment = term.store().assignment(agent);
    Optional<Rates> rates = presence.rates(status.getTopology(), agent);
    return new Host(
        status,
        term.store().plan(assignment, status.getTopology()).plan(),
        component -> rates.map(known -> known.of(component)),
        component -> rates.map(known -> known.backlogGrowth(component)).orElse(0.0),
        presence.refusal(status.getTopology(), agent),
        term.fleet().lastReport(agent).getAssignmentProblem(),
        assignment.getDrained(),
        presence.isExpected(agent),
        term.registry().agent(agent).stream().mapToLong(Enrolment::getExpiresMillis).findAny());
  }
}
