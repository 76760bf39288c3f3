package io.tailrace.controller.markers;

import io.grpc.StatusRuntimeException;
import io.tailrace.controller.Parts;
import io.tailrace.controller.audit.Auditor;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.audit.AuditResult;
import io.tailrace.proto.plan.Component;
import io.tailrace.topology.setting.Settings;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

/**
 * Audits one topology when its markers are due, and then has them written. It decides only when:
 * that a marked folder never changes is up to the agents and the store, whatever a leader does.
 */
final class Keeper {
  private static final long FIRST_PAUSE_MILLIS = 500;
  private static final long LONGEST_PAUSE_MILLIS = 15_000;
  private static final long NO_AUDIT = Long.MIN_VALUE;

  private final Parts parts;
  private final String topology;
  private final Map<Component, Schedule> schedules = new LinkedHashMap<>();

  /** It stays until it is covered, or a flow that always lags would never get a marker. */
  private long instant = NO_AUDIT;

  private String auditCause = "";
  private long pauseMillis;
  private long pausedAt;
  private volatile List<String> notices = List.of();

  Keeper(Parts parts, String topology) {
    this.parts = parts;
    this.topology = topology;
  }

  /** For any thread. */
  List<String> notices() {
    return notices;
  }

  /** May block for as long as an audit and an agent take. */
  void step() {
    if (System.nanoTime() - pausedAt >= TimeUnit.MILLISECONDS.toNanos(pauseMillis)
        || pauseMillis == 0) {
      // The pause grows slowly, since most audits need a few tries.
      long longer = Math.max(FIRST_PAUSE_MILLIS, pauseMillis + pauseMillis / 4);
      pauseMillis = attempt() ? 0 : Math.min(longer, LONGEST_PAUSE_MILLIS);
      pausedAt = System.nanoTime();
    }
    long now = System.currentTimeMillis();
    notices =
        schedules.entrySet().stream()
            .flatMap(
                each ->
                    each.getValue().overdue(now, parts.patience().failing(), auditCause).stream()
                        .map(why -> "the markers of " + each.getKey().getName() + " are " + why))
            .distinct()
            .toList();
  }

  /** Returns whether nothing is left that is due. */
  private boolean attempt() {
    List<Destination> destinations = Destination.of(parts, topology);
    long now = System.currentTimeMillis();
    schedules
        .keySet()
        .retainAll(destinations.stream().map(Destination::sink).collect(Collectors.toSet()));
    for (Destination destination : destinations) {
      schedules.computeIfAbsent(destination.sink(), sink -> new Schedule(Settings.of(sink), now));
    }
    boolean audited = auditIfDue(now);
    boolean written = true;
    for (Destination destination : destinations) {
      Schedule schedule = Objects.requireNonNull(schedules.get(destination.sink()));
      schedule
          .toWrite()
          .ifPresent(
              through ->
                  schedule.answered(destination.mark(parts, topology, through, destinations)));
      written &= schedule.toWrite().isEmpty();
    }
    return audited && written;
  }

  private boolean auditIfDue(long now) {
    if (schedules.values().stream().anyMatch(schedule -> schedule.auditDueAt() <= now)) {
      instant = instant == NO_AUDIT ? now : instant;
      auditCause = audit();
      if (!auditCause.isEmpty()) {
        return false;
      }
      schedules.values().forEach(schedule -> schedule.audited(instant));
    }
    instant = NO_AUDIT;
    auditCause = "";
    return true;
  }

  /** Returns what it waits for, or nothing. */
  private String audit() {
    if (Records.isActive(parts.store().topology(topology).getRollout())) {
      // Some hosts may not have the markers' settings yet.
      return "a rollout is under way";
    }
    try {
      AuditResult result = new Auditor(parts).check(topology, Instant.ofEpochMilli(instant));
      return result.getComplete() ? "" : Holds.causeOf(result);
    } catch (StatusRuntimeException e) {
      return "the audit failed: " + e.getStatus().getDescription();
    }
  }
}
