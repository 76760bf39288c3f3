package io.tailrace.controller.diagnosis;

import io.tailrace.controller.fleet.Rates.Rate;
import io.tailrace.controller.status.Nodes;
import io.tailrace.proto.control.NodeStatus;
import io.tailrace.proto.control.Refusal;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.plan.Plan;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/**
 * All that is known of one topology on one agent.
 *
 * @param rates how fast each component has lately moved events; empty where that is not known
 * @param backlogGrowth of each component, in events a second
 * @param refusal the agent's own, of its latest plan
 * @param outOfTouch why it cannot follow its znode, or empty
 * @param expected whether this leader is so new that the agent may not have found it yet
 */
record Host(
    NodeStatus status,
    Plan plan,
    Function<ComponentReport, Optional<Rate>> rates,
    ToDoubleFunction<ComponentReport> backlogGrowth,
    Optional<Refusal> refusal,
    String outOfTouch,
    boolean drained,
    boolean expected,
    OptionalLong certificateEndMillis) {
  /** Less than this may only be a report that was slow to arrive. */
  private static final long LEAST_SKEW_MILLIS = 2_000;

  String agent() {
    return status.getAgent();
  }

  String topology() {
    return status.getTopology();
  }

  boolean isAbsent() {
    return Nodes.isSilent(status);
  }

  /** How far its clock is ahead of the controller's. */
  long skewMillis(long now) {
    long skew = status.getReportTimeMillis() + status.getReportAgeMillis() - now;
    return status.hasReportAgeMillis() && Math.abs(skew) >= LEAST_SKEW_MILLIS ? skew : 0;
  }
}
