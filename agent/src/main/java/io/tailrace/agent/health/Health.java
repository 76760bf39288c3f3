package io.tailrace.agent.health;

import io.tailrace.agent.host.Clock;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.Condition;
import io.tailrace.topology.text.Printable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one component has to say, for both the log and {@code ctl status}. Thread-safe.
 *
 * <p>A condition is logged when it appears or changes, so callers may repeat it freely.
 */
public final class Health {
  private static final Logger LOG = LoggerFactory.getLogger(Health.class);
  private static final int MOST_REPORTED = 10;

  private final String component;
  private final Clock clock;
  private final Map<String, Condition> problems = new LinkedHashMap<>();
  private final Map<String, Condition> notices = new LinkedHashMap<>();
  private final Deque<Condition> gaps = new ArrayDeque<>();
  private final Map<Metric, Long> metrics = new EnumMap<>(Metric.class);
  private boolean started;

  public Health(String component, Clock clock) {
    this.component = component;
    this.clock = clock;
  }

  /** The component has started, and has found nothing wrong but what it has said. */
  public synchronized void started() {
    started = true;
  }

  /** Something is wrong until {@code key} is cleared. */
  public synchronized void problem(String key, String message) {
    if (put(problems, key, message)) {
      LOG.warn("{}: {}", component, Printable.of(message));
    }
  }

  /** Something is worth knowing, but not ill health, until {@code key} is cleared. */
  public synchronized void notice(String key, String message) {
    if (put(notices, key, message)) {
      LOG.info("{}: {}", component, Printable.of(message));
    }
  }

  public synchronized void clear(String key) {
    notices.remove(key);
    Condition ended = problems.remove(key);
    if (ended != null) {
      LOG.info("{}: recovered from: {}", component, Printable.of(ended.getMessage()));
    }
  }

  /** Events were, or may have been, lost or repeated. */
  public synchronized void gap(String message) {
    LOG.error("{}: {}", component, Printable.of(message));
    add(Metric.GAPS, 1);
    gaps.addLast(condition(message, clock.epochMillis()));
    if (gaps.size() > MOST_REPORTED) {
      gaps.removeFirst();
    }
  }

  public synchronized void add(Metric count, long amount) {
    metrics.merge(count, amount, Long::sum);
  }

  public synchronized void set(Metric level, long value) {
    metrics.put(level, value);
  }

  public synchronized long get(Metric metric) {
    return metrics.getOrDefault(metric, 0L);
  }

  /** The report, but for the component's kind and type. */
  public synchronized ComponentReport.Builder report() {
    ComponentReport.Builder report = ComponentReport.newBuilder().setName(component);
    if (!problems.isEmpty()) {
      report.setState(ComponentReport.State.FAILING);
    } else if (started) {
      report.setState(ComponentReport.State.RUNNING);
    }
    problems.values().stream().limit(MOST_REPORTED).forEach(report::addProblems);
    notices.values().stream().limit(MOST_REPORTED).forEach(report::addNotices);
    metrics.forEach((metric, value) -> report.putMetrics(metric.label(), value));
    return report.addAllGaps(gaps);
  }

  private boolean put(Map<String, Condition> conditions, String key, String message) {
    Condition earlier = conditions.get(key);
    if (earlier != null && earlier.getMessage().equals(message)) {
      return false;
    }
    long since = earlier == null ? clock.epochMillis() : earlier.getSinceMillis();
    conditions.put(key, condition(message, since));
    return true;
  }

  private static Condition condition(String message, long sinceMillis) {
    return Condition.newBuilder().setMessage(message).setSinceMillis(sinceMillis).build();
  }
}
