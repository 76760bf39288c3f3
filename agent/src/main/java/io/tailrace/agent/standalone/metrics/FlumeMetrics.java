package io.tailrace.agent.standalone.metrics;

import io.tailrace.agent.standalone.channel.FlumeBacklog;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.flume.FlumeAgent;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.model.Node;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** An agent's reports under the names of Flume's components and counters. */
final class FlumeMetrics {
  /** Flume has no counters for these. */
  private static final Set<String> UNCOUNTED = Set.of("netcat", "netcatudp", "logger", "null");

  private static final long MEMORY_CAPACITY = 100;
  private static final long FILE_CAPACITY = 1_000_000;

  private final Plan plan;
  private final FlumeAgent keys;
  private final List<ComponentReport> reports;
  private final long startMillis;
  private final Map<String, Map<String, String>> all = new LinkedHashMap<>();

  private FlumeMetrics(
      Plan plan, FlumeAgent keys, List<ComponentReport> reports, long startMillis) {
    this.plan = plan;
    this.keys = keys;
    this.reports = reports;
    this.startMillis = startMillis;
  }

  /**
   * The counters of each component, under keys such as {@code SINK.k1}. Flume gives each as text.
   */
  static Map<String, Map<String, String>> of(
      Plan plan, FlumeAgent keys, List<ComponentReport> reports, long startMillis) {
    FlumeMetrics metrics = new FlumeMetrics(plan, keys, reports, startMillis);
    plan.getSourcesList().forEach(source -> metrics.addSource(source.getSource()));
    for (ChannelPlan channel : plan.getChannelsList()) {
      metrics.addChannel(channel);
      channel.getSinksList().forEach(metrics::addSink);
    }
    return metrics.all;
  }

  private void addSource(Component source) {
    if (UNCOUNTED.contains(source.getType())) {
      return;
    }
    ToLongFunction<Metric> count = counts(source.getName(), ComponentReport.Kind.SOURCE);
    Map<String, String> counters = entry("SOURCE", source.getName());
    long taken = count.applyAsLong(Metric.EVENTS_IN) + count.applyAsLong(Metric.EVENTS_FILTERED);
    put(counters, taken, "EventReceivedCount EventAcceptedCount");
    put(
        counters,
        count.applyAsLong(Metric.BATCHES_IN),
        "AppendBatchReceivedCount AppendBatchAcceptedCount");
    put(counters, count.applyAsLong(Metric.CONNECTIONS), "OpenConnectionCount");
    put(counters, 0, "AppendReceivedCount AppendAcceptedCount");
    put(counters, count.applyAsLong(Metric.FAILURES), "GenericProcessingFail");
    put(counters, count.applyAsLong(Metric.EVENTS_LOST), "ChannelWriteFail");
    put(counters, count.applyAsLong(Metric.GAPS), "EventReadFail");
    if (source.getType().equals("kafka")) {
      put(counters, 0, "KafkaEventGetTimer KafkaCommitTimer KafkaEmptyCount");
    }
  }

  private void addChannel(ChannelPlan channel) {
    ToLongFunction<Metric> count = counts(channel.getName(), ComponentReport.Kind.CHANNEL);
    long size = count.applyAsLong(Metric.BACKLOG_EVENTS);
    long taken = 0;
    for (Component sink : channel.getSinksList()) {
      taken += counts(sink.getName(), ComponentReport.Kind.SINK).applyAsLong(Metric.EVENTS_OUT);
    }
    String prefix = plan.getTopology() + ".channels." + channel.getName() + ".";
    boolean onDisk = FlumeBacklog.isOnDisk(keys.values().getOrDefault(prefix + "type", ""));
    String given = keys.values().getOrDefault(prefix + "capacity", "");
    long usual = onDisk ? FILE_CAPACITY : MEMORY_CAPACITY;
    long capacity = given.matches("[1-9]\\d{0,17}") ? Long.parseLong(given) : usual;
    // An alarm must ring where it did for Flume, and also if the journal fills first.
    double fill =
        Math.max(
            (double) size / capacity,
            (double) count.applyAsLong(Metric.BACKLOG_BYTES) / Node.DEFAULT_JOURNAL_LIMIT);

    Map<String, String> counters = entry("CHANNEL", channel.getName());
    put(counters, size, "ChannelSize");
    put(counters, capacity, "ChannelCapacity");
    counters.put("ChannelFillPercentage", Double.toString(Math.min(1, fill) * 100));
    put(counters, taken + size, "EventPutAttemptCount EventPutSuccessCount");
    put(counters, taken, "EventTakeAttemptCount EventTakeSuccessCount");
    if (onDisk) {
      boolean failing =
          find(channel.getName(), ComponentReport.Kind.CHANNEL).getProblemsCount() > 0;
      counters.put("Open", "true");
      put(counters, failing ? 1 : 0, "Unhealthy");
      put(counters, count.applyAsLong(Metric.GAPS), "EventTakeErrorCount");
      put(counters, 0, "Closed EventPutErrorCount");
      put(counters, 0, "CheckpointWriteErrorCount CheckpointBackupWriteErrorCount");
    }
  }

  private void addSink(Component sink) {
    if (UNCOUNTED.contains(sink.getType())) {
      return;
    }
    ToLongFunction<Metric> count = counts(sink.getName(), ComponentReport.Kind.SINK);
    long out = count.applyAsLong(Metric.EVENTS_OUT);
    long finished = count.applyAsLong(Metric.FILES_FINISHED);
    long failures = count.applyAsLong(Metric.FAILURES);
    boolean connected =
        sink.getType().equals("avro")
            && find(sink.getName(), ComponentReport.Kind.SINK).getState()
                == ComponentReport.State.RUNNING;
    long open = connected ? 1 : count.applyAsLong(Metric.FILES_OPEN);

    Map<String, String> counters = entry("SINK", sink.getName());
    put(counters, out, "EventDrainAttemptCount EventDrainSuccessCount");
    put(counters, count.applyAsLong(Metric.BATCHES_OUT), "BatchCompleteCount");
    put(counters, finished + open, "ConnectionCreatedCount");
    put(counters, finished, "ConnectionClosedCount");
    put(counters, failures, "ConnectionFailedCount EventWriteFail");
    put(counters, 0, "BatchUnderflowCount BatchEmptyCount ChannelReadFail");
    if (sink.getType().equals("kafka")) {
      put(counters, failures, "RollbackCount");
      put(counters, 0, "KafkaEventSendTimer");
    }
  }

  private Map<String, String> entry(String type, String name) {
    Map<String, String> counters =
        new TreeMap<>(
            Map.of("Type", type, "StartTime", Long.toString(startMillis), "StopTime", "0"));
    all.put(type + "." + name, counters);
    return counters;
  }

  private static void put(Map<String, String> counters, long value, String names) {
    Stream.of(names.split(" ")).forEach(name -> counters.put(name, Long.toString(value)));
  }

  private ToLongFunction<Metric> counts(String name, ComponentReport.Kind kind) {
    ComponentReport report = find(name, kind);
    return metric -> report.getMetricsOrDefault(metric.label(), 0);
  }

  /** A channel that has its only sink's name is reported with that sink. */
  private ComponentReport find(String name, ComponentReport.Kind kind) {
    return reports.stream()
        .filter(report -> report.getName().equals(name) && report.getKind() == kind)
        .findFirst()
        .orElseGet(
            () ->
                kind == ComponentReport.Kind.CHANNEL
                    ? find(name, ComponentReport.Kind.SINK)
                    : ComponentReport.getDefaultInstance());
  }
}
