package io.tailrace.controller.leader;

import io.grpc.Status;
import io.tailrace.controller.Parts;
import io.tailrace.controller.Patience;
import io.tailrace.controller.audit.Leavers;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.identity.Evictions;
import io.tailrace.controller.identity.Registry;
import io.tailrace.controller.identity.Revocations;
import io.tailrace.controller.markers.Keepers;
import io.tailrace.controller.placement.Placements;
import io.tailrace.controller.rollout.Rollouts;
import io.tailrace.controller.status.Flows;
import io.tailrace.controller.status.Nodes;
import io.tailrace.controller.status.Overview;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.MemberStore;
import java.io.IOException;

/** All that a controller knows while it leads. It is dropped whole when the term ends. */
public record Term(
    Parts parts,
    Registry registry,
    Rollouts rollouts,
    Evictions evictions,
    Leavers leavers,
    Keepers markers) {
  static Term begin(
      ClusterStore store,
      MemberStore members,
      Revocations revocations,
      Patience patience,
      Runnable wake)
      throws IOException {
    Registry registry = new Registry(members, revocations);
    Fleet fleet = new Fleet(store, patience, wake);
    Presence presence = new Presence(store, fleet, patience);
    Placements placements = new Placements(store, fleet, presence);
    Parts parts =
        new Parts(
            store,
            fleet,
            presence,
            placements,
            new Nodes(store, fleet, presence, placements),
            patience);
    // Before anyone can ask: a topology that has not been placed would pass for a healthy one.
    placements.update();
    return new Term(
        parts,
        registry,
        new Rollouts(parts),
        new Evictions(parts, revocations),
        new Leavers(parts),
        Keepers.start(parts));
  }

  public ClusterStore store() {
    return parts.store();
  }

  public Fleet fleet() {
    return parts.fleet();
  }

  public Overview overview() {
    return new Overview(store(), fleet(), parts.placements(), parts.nodes(), markers::notices);
  }

  public Flows flows() {
    return new Flows(store(), parts.presence(), overview());
  }

  /** Does what is due. For the leader's thread. */
  void step() throws IOException {
    evictions.step();
    rollouts.step();
    leavers.step();
  }

  void end(Status why) {
    markers.close();
    fleet().hangUp(why);
    rollouts.hangUp(why);
  }
}
