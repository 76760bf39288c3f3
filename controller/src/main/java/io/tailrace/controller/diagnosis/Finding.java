package io.tailrace.controller.diagnosis;

import io.tailrace.proto.health.Condition;
import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.why.Diagnosis.Effect;
import java.util.List;
import java.util.OptionalLong;

/**
 * One cause, in one place.
 *
 * @param component empty where the whole host or node is at fault
 * @param agent empty where no host is
 * @param sinceMillis by the controller's clock
 * @param at the parts that it is in
 * @param behind the sinks that are directly behind it
 * @param target where a sink at fault sends to; otherwise the default
 */
record Finding(
    Cause cause,
    Effect effect,
    String topology,
    String node,
    String component,
    String agent,
    String error,
    OptionalLong sinceMillis,
    List<Part> at,
    List<Part> behind,
    Component target) {

  static Finding of(Part part, Condition condition, Effect effect, long now) {
    long since = condition.getSinceMillis();
    return new Finding(
        condition.getCause() == Cause.UNRECOGNIZED ? Cause.OTHER : condition.getCause(),
        effect,
        part.host.topology(),
        part.node(),
        part.name,
        part.host.agent(),
        condition.getMessage(),
        since == 0 ? OptionalLong.empty() : OptionalLong.of(since - part.host.skewMillis(now)),
        List.of(part),
        part.source ? part.upstream : List.of(part),
        part.plan.getSinksCount() == 1 ? part.plan.getSinks(0) : Component.getDefaultInstance());
  }

  /** For a cause that lies in no component. */
  static Finding ofNode(
      Cause cause,
      Effect effect,
      String topology,
      String node,
      String agent,
      String error,
      List<Part> behind) {
    return new Finding(
        cause,
        effect,
        topology,
        node,
        "",
        agent,
        error,
        OptionalLong.empty(),
        List.of(),
        behind,
        Component.getDefaultInstance());
  }

  Finding towards(Component destination) {
    return new Finding(
        cause,
        effect,
        topology,
        node,
        component,
        agent,
        error,
        sinceMillis,
        at,
        behind,
        destination);
  }

  /** The agent at the other end of a hop at fault, or empty. */
  String peer() {
    return target.getPeer().getAgent();
  }
}
