package io.tailrace.controller.audit;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import io.grpc.Status;
import io.tailrace.console.Commands;
import io.tailrace.console.Words;
import io.tailrace.controller.Parts;
import io.tailrace.controller.store.Lookup;
import io.tailrace.proto.audit.AuditRequest;
import io.tailrace.proto.audit.AuditResult;
import io.tailrace.proto.audit.Wait;
import io.tailrace.proto.cluster.TopologyState;
import io.tailrace.topology.audit.Walk;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Audits topologies. It keeps nothing between two audits, so any leader can do the next. */
public final class Auditor {
  /** No agent has a mark so old, and sums of ticks stay far from overflowing. */
  private static final long OLDEST_MILLIS = Duration.ofDays(36_500).toMillis();

  private static final long NOTABLE_SKEW_MILLIS = 60_000;

  private final Parts parts;

  public Auditor(Parts parts) {
    this.parts = parts;
  }

  /**
   * Whether all that was written before an instant has been stored. Sinks are asked to finish the
   * files that it waits for, which a later call then finds finished.
   *
   * @param through by this controller's clock. It is about when lines were written, whatever times
   *     they or their hosts' clocks show
   * @throws io.grpc.StatusRuntimeException if there is no such topology
   */
  public AuditResult check(String topology, Instant through) {
    try {
      return audit(
          AuditRequest.newBuilder()
              .setTopology(topology)
              .setAgoMillis(Long.MAX_VALUE)
              .setThroughMillis(through.toEpochMilli())
              .setFinishFiles(true)
              .build());
    } catch (IOException e) {
      throw Status.UNAVAILABLE.withDescription(Commands.describe(e)).asRuntimeException();
    }
  }

  /**
   * Walks a topology once. That costs one small request to each host, and one more to each
   * receiver. It blocks for up to a few seconds a tier, and so is not for the leader's thread.
   *
   * <p>An answer may err towards "not yet", never the other way. It can go back to "not yet", as
   * when a host goes away or a dead letter is retried.
   */
  public AuditResult audit(AuditRequest request) throws IOException {
    long time = System.currentTimeMillis();
    Interviews hosts = new Interviews(parts);
    long now = hosts.tickMillis();
    long ago = millisAgo(request, time);
    TopologyState state = Lookup.topology(parts.store(), request.getTopology());
    RollCall rollCall = new RollCall(parts, state);
    List<Wait> lags = rollCall.waits();
    Walk walk =
        new Walk(
            state.getName(),
            hosts,
            now - Math.max(0, ago),
            now - rollCall.millisSinceUnseenHandover());
    walk.run(
        rollCall.toAsk(),
        request.getFinishFiles()
            && ago >= 0
            && lags.stream().allMatch(lag -> !parts.presence().isPresent(lag.getAgent())));

    Summary summary = new Summary();
    if (ago < 0) {
      String lead = -ago < Duration.ofDays(1).toMillis() ? ", by " + Words.age(999 - ago) : "";
      summary.add(Wait.newBuilder().setCause("that time is in the future" + lead).build());
    }
    Stream.concat(lags.stream(), walk.waits().stream())
        .filter(wait -> !hosts.failures().containsKey(wait.getAgent()))
        .forEach(summary::add);
    walk.answers().forEach(summary::add);
    walk.answers()
        .forEach(
            (agent, host) -> {
              if (host.getTracesCount() == 0
                  && rollCall.isSeated(agent)
                  && lags.stream().noneMatch(lag -> lag.getAgent().equals(agent))) {
                summary.add(
                    Wait.newBuilder()
                        .setAgent(agent)
                        .setCause("does not run the topology")
                        .build());
              }
            });
    parts.store().departures().of(state.getName()).getGapsList().forEach(summary::add);
    hosts
        .failures()
        .forEach(
            (agent, cause) -> {
              if (rollCall.needed().contains(agent)) {
                summary.add(rollCall.absenceOf(agent, cause));
              }
            });
    return summary
        .result()
        .setTopology(state.getName())
        .setThroughMillis(request.hasThroughMillis() ? request.getThroughMillis() : time - ago)
        .setHosts(rollCall.needed().size())
        .addAllNotes(rollCall.notes())
        .addAllNotes(skewOf(walk, rollCall).stream().toList())
        .build();
  }

  /** How long before this time the request's instant lies; negative if that is yet to come. */
  private static long millisAgo(AuditRequest request, long time) {
    long ago = request.getAgoMillis();
    if (request.hasThroughMillis()) {
      ago = Math.min(ago, LongMath.saturatedSubtract(time, request.getThroughMillis()));
    }
    return Longs.constrainToRange(ago, -OLDEST_MILLIS, OLDEST_MILLIS);
  }

  private static Optional<String> skewOf(Walk walk, RollCall rollCall) {
    long time = System.currentTimeMillis();
    List<String> skewed =
        walk.answers().entrySet().stream()
            .filter(
                host ->
                    rollCall.needed().contains(host.getKey())
                        && host.getValue().getTimeMillis() != 0
                        && Math.abs(host.getValue().getTimeMillis() - time) > NOTABLE_SKEW_MILLIS)
            .map(Map.Entry::getKey)
            .toList();
    return skewed.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "the audit allows for the wrong clock of "
                + Words.some(skewed, 3)
                + ", but the times in events and paths do not");
  }
}
