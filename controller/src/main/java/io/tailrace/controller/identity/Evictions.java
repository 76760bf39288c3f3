package io.tailrace.controller.identity;

import io.tailrace.controller.Parts;
import io.tailrace.controller.fleet.AgentSession;
import io.tailrace.controller.placement.Assigner;
import io.tailrace.proto.cluster.Assignment;

/**
 * Takes revoked identities out of assignments, and so out of their peers' plans, without waiting
 * for the hosts that replace them. For one term, and the leader's thread.
 */
public final class Evictions {
  private final Parts parts;
  private final Revocations revocations;
  private int handled = -1;

  public Evictions(Parts parts, Revocations revocations) {
    this.parts = parts;
    this.revocations = revocations;
  }

  public void step() {
    if (handled == revocations.all().size()) {
      return;
    }
    handled = revocations.all().size();
    for (AgentSession session : parts.fleet().sessions()) {
      if (revocations.isRevoked(session.registration().getIdentity())) {
        parts.fleet().dismiss(session);
      }
    }
    Assigner assigner = parts.assigner();
    for (String agent : parts.store().agents()) {
      if (revocations.isRevoked(assigner.get(agent).getIdentity())) {
        assigner.change(agent, Assignment.Builder::clearIdentity);
      }
    }
  }
}
