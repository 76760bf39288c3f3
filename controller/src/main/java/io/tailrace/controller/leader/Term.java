package io.tailrace.controller.leader;

import io.grpc.Status;
import io.tailrace.controller.Patience;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.rollout.Rollouts;
import io.tailrace.controller.status.Nodes;
import io.tailrace.controller.store.ClusterStore;

/** All that a controller knows while it leads. It is dropped whole when the term ends. */
public record Term(ClusterStore store, Fleet fleet, Nodes nodes, Rollouts rollouts) {
  static Term begin(ClusterStore store, Patience patience, Runnable wake) {
    Fleet fleet = new Fleet(store, patience, wake);
    Nodes nodes = new Nodes(store, fleet, patience);
    return new Term(store, fleet, nodes, new Rollouts(store, fleet, nodes, patience));
  }

  void end(Status why) {
    fleet.hangUp(why);
    rollouts.hangUp(why);
  }
}
