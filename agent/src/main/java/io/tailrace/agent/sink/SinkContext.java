package io.tailrace.agent.sink;

import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.topology.setting.Settings;
import java.util.random.RandomGenerator;

/**
 * What a sink is given. The channel counts its events, and reports what it throws.
 *
 * @param random the only source of randomness, so that a simulation repeats
 * @param wake has the sink polled soon; any thread may call it
 */
public record SinkContext(
    Settings settings, Health health, Clock clock, RandomGenerator random, Runnable wake) {}
