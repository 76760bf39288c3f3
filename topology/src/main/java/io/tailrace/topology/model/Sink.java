package io.tailrace.topology.model;

import io.tailrace.proto.plan.Component;
import org.jspecify.annotations.Nullable;

/**
 * A sink, and the line that defines it.
 *
 * @param receiver the source of this topology whose address the planner fills in
 */
public record Sink(Component component, int line, @Nullable String receiver) {}
