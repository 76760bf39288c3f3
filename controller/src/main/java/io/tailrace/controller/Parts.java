package io.tailrace.controller;

import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.fleet.Presence;
import io.tailrace.controller.placement.Assigner;
import io.tailrace.controller.placement.Placements;
import io.tailrace.controller.placement.Rosters;
import io.tailrace.controller.status.Nodes;
import io.tailrace.controller.store.ClusterStore;

/** What rollouts, audits, markers and operations all work with, for one term. */
public record Parts(
    ClusterStore store,
    Fleet fleet,
    Presence presence,
    Placements placements,
    Nodes nodes,
    Patience patience) {
  public Assigner assigner() {
    return placements.assigner();
  }

  public Rosters rosters() {
    return placements.rosters();
  }
}
