package io.tailrace.agent.source;

import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.proto.plan.Senders;
import io.tailrace.topology.setting.Settings;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * What a source is given. The journal counts its events and bytes, and reports when it is full.
 *
 * @param hostName the agent's name in a fleet, else this machine's
 * @param replyBeforeSync whether a reply to an outside client may precede the sync
 * @param senders the agents that may send to it now, or empty if it is not managed and anyone may.
 *     Any thread may ask, and the source is woken when the answer changes
 * @param wake has the source polled soon; any thread may call it
 */
public record SourceContext(
    Settings settings,
    JournalWriter journal,
    Health health,
    Clock clock,
    String hostName,
    boolean replyBeforeSync,
    Supplier<Optional<Senders>> senders,
    Runnable wake) {

  public SourceContext with(Settings other) {
    return new SourceContext(
        other, journal, health, clock, hostName, replyBeforeSync, senders, wake);
  }
}
