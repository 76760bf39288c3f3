package io.tailrace.controller.audit;

import io.tailrace.controller.Parts;
import io.tailrace.proto.audit.Departures;
import io.tailrace.proto.audit.HostQuery;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.ControllerMessage;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/**
 * Copies the gaps of hosts that have left a topology, so that switching one off hides none. Until
 * then audits need the host. For the leader's thread.
 */
public final class Leavers {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);

  private record Leaver(String topology, String agent) {}

  private final Parts parts;
  private final Map<Leaver, CompletableFuture<AgentReply>> asked = new HashMap<>();

  public Leavers(Parts parts) {
    this.parts = parts;
  }

  public void step() throws IOException {
    for (TopologyState state : parts.store().topologies()) {
      Departures stored = parts.store().departures().of(state.getName());
      if (stored.getUnaskedCount() > 0) {
        Departures.Builder next = stored.toBuilder().clearUnasked();
        for (String agent : stored.getUnaskedList()) {
          if (!copyGaps(new Leaver(state.getName(), agent), next)) {
            next.addUnasked(agent);
          }
        }
        parts.store().departures().put(state.getName(), next);
      }
    }
  }

  /** Returns whether that is done, or can never be. */
  private boolean copyGaps(Leaver leaver, Departures.Builder departures) {
    String agent = leaver.agent();
    if (!parts.store().agents().contains(agent)) {
      asked.remove(leaver);
      return true;
    } else if (!asked.containsKey(leaver) && !parts.presence().isPresent(agent)) {
      return false;
    }
    CompletableFuture<AgentReply> reply =
        asked.computeIfAbsent(
            leaver,
            unused ->
                parts
                    .fleet()
                    .ask(
                        agent,
                        ControllerMessage.newBuilder()
                            .setAudit(HostQuery.newBuilder().setTopology(leaver.topology())),
                        TIMEOUT));
    if (!reply.isDone()) {
      return false;
    }
    asked.remove(leaver);
    if (reply.isCompletedExceptionally() || !reply.join().getAudit().getError().isEmpty()) {
      return false;
    }
    reply
        .join()
        .getAudit()
        .getGapsList()
        .forEach(gap -> departures.addGaps(gap.toBuilder().setAgent(agent)));
    return true;
  }
}
