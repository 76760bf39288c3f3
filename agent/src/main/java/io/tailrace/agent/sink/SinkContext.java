package io.tailrace.agent.sink;

import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.host.Host;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Peer;
import io.tailrace.topology.setting.Settings;
import java.util.Optional;
import java.util.random.RandomGenerator;

/**
 * What a sink is given. The channel counts its events, and reports what it throws.
 *
 * @param peer the managed agent that it sends to, if it does
 * @param random the only source of randomness, so that a simulation repeats
 * @param wake has the sink polled soon; any thread may call it
 */
public record SinkContext(
    Settings settings,
    Optional<Peer> peer,
    Health health,
    Clock clock,
    RandomGenerator random,
    Runnable wake) {

  public static SinkContext of(Component sink, Health health, Host host, Runnable wake) {
    Optional<Peer> peer = sink.hasPeer() ? Optional.of(sink.getPeer()) : Optional.empty();
    return new SinkContext(Settings.of(sink), peer, health, host.clock(), host.random(), wake);
  }

  public SinkContext with(Settings other) {
    return new SinkContext(other, peer, health, clock, random, wake);
  }
}
