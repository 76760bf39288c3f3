package io.tailrace.agent.source.taildir;

import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.policy.PolicyException;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.proto.health.Condition.Cause;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Reports what cannot be read, until a scan and the time before the next pass without it. */
final class Troubles {
  private static final int MOST_REPORTED = 10;
  private static final String RELATIVE = "rotated";

  private final Health health;
  private final Map<String, Long> lastSeenInScan = new HashMap<>();
  private long scans;
  private boolean relativeRefused;

  Troubles(Health health) {
    this.health = health;
  }

  void report(Path path, IOException cause) {
    String name = PathText.of(path);
    if (!lastSeenInScan.containsKey(name)) {
      if (lastSeenInScan.size() >= MOST_REPORTED) {
        return;
      }
      health.add(Metric.FAILURES, 1);
    }
    lastSeenInScan.put(name, scans);
    if (cause instanceof PolicyException) {
      health.problem(name, Cause.POLICY, Causes.of(cause));
    } else {
      health.problem(name, Cause.UNREADABLE_FILE, "cannot read " + name + ": " + reason(cause));
    }
  }

  /** A rotated file may hold nothing new, so the policy's refusal of it is only a notice. */
  void reportRelative(PolicyException refusal) {
    if (!relativeRefused) {
      health.notice(RELATIVE, "a rotated file is passed over: " + refusal.getMessage());
    }
    relativeRefused = true;
  }

  /** The paths that cannot be read. */
  Set<String> paths() {
    return lastSeenInScan.keySet();
  }

  boolean exist() {
    return !lastSeenInScan.isEmpty();
  }

  void scanEnded() {
    for (String name : Map.copyOf(lastSeenInScan).keySet()) {
      if (lastSeenInScan.remove(name, scans - 1)) {
        health.clear(name);
      }
    }
    if (!relativeRefused) {
      health.clear(RELATIVE);
    }
    relativeRefused = false;
    scans++;
  }

  static String reason(IOException cause) {
    if (cause instanceof AccessDeniedException) {
      return "permission denied to the user " + System.getProperty("user.name");
    }
    String reason = cause instanceof FileSystemException failure ? failure.getReason() : null;
    return reason == null ? Causes.of(cause) : reason;
  }
}
