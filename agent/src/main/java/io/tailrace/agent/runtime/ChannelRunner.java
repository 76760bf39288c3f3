package io.tailrace.agent.runtime;

import io.tailrace.agent.channel.Channel;
import io.tailrace.agent.channel.ChannelSpec;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.host.Scheduler;
import io.tailrace.agent.journal.Journal;
import io.tailrace.agent.supervision.Supervisor;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.state.ChannelEntry;
import io.tailrace.proto.state.Stage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** One channel's state and the thread that owns it, through changes to its sinks. */
final class ChannelRunner {
  private final TopologyFolder folder;
  private final Supplier<Map<String, Journal>> journals;
  private final Components components;
  private final Host host;
  private final Health health;
  private final Map<String, Health> sinkHealth = new ConcurrentHashMap<>();
  private final Scheduler.Worker worker;
  private final Supervisor supervisor;
  private volatile ChannelEntry entry;
  private volatile AtomicBoolean drained = new AtomicBoolean();
  private volatile boolean ending;
  private volatile boolean ended;

  ChannelRunner(
      ChannelEntry entry,
      TopologyFolder folder,
      Supplier<Map<String, Journal>> journals,
      Components components,
      Host host) {
    this.entry = entry;
    this.folder = folder;
    this.journals = journals;
    this.components = components;
    this.host = host;
    health = new Health(entry.getPlan().getName(), host.clock());
    health.setStarted(true);
    worker = host.scheduler().newWorker("channel " + entry.getPlan().getName());
    supervisor = new Supervisor(host, health);
  }

  /** How a source names this channel when it has to wait for it. */
  static String describe(ChannelPlan plan) {
    if (isOneSink(plan)) {
      return plan.getName();
    }
    List<String> sinks = plan.getSinksList().stream().map(Component::getName).toList();
    return plan.getName() + " (" + String.join(", ", sinks) + ")";
  }

  void start() {
    restart();
    worker.start(this::step);
  }

  /** Restarts the channel only if it has changed; its journals tell it of new sources. */
  void update(ChannelEntry next) {
    boolean changed = !essence(next).equals(essence(entry));
    entry = next;
    if (changed) {
      restart();
    }
  }

  void wake() {
    worker.wake();
  }

  /** Whether the channel from before the last change has stopped. */
  boolean isSettled() {
    return supervisor.isSettled();
  }

  /** Breaks into a sink that hangs, so that the channel can stop. */
  void interrupt() {
    worker.interrupt();
  }

  boolean isDrained() {
    return drained.get();
  }

  void end() {
    supervisor.run(Optional.empty());
    ending = true;
    worker.wake();
  }

  boolean hasEnded() {
    return ended;
  }

  List<ComponentReport> report() {
    ChannelEntry current = entry;
    Stage stage = current.getStage();
    boolean settled = isSettled();
    List<ComponentReport> reports = new ArrayList<>();
    reports.add(Reports.of(health, ComponentReport.Kind.CHANNEL, stage, settled).build());
    for (Component sink : current.getPlan().getSinksList()) {
      reports.add(
          Reports.of(healthOf(sink.getName()), ComponentReport.Kind.SINK, stage, settled)
              .setType(sink.getType())
              .build());
    }
    return isOneSink(current.getPlan())
        ? List.of(Reports.merge(reports.get(1), reports.get(0)))
        : reports;
  }

  private void restart() {
    // A flag for each generation: an earlier one's word does not hold for this one.
    AtomicBoolean flag = new AtomicBoolean();
    drained = flag;
    health.rename(entry.getPlan().getName());
    ChannelSpec spec =
        new ChannelSpec(
            entry.getId(),
            folder.topology(),
            entry.getPlan(),
            folder.channels().child(entry.getId()),
            journals,
            health,
            this::healthOf,
            components::sink,
            entry.getStage() == Stage.DRAINING
                ? Optional.of(() -> flag.set(true))
                : Optional.empty(),
            worker::wake);
    supervisor.run(Optional.of(() -> Channel.open(spec, host)));
    worker.wake();
  }

  private long step() {
    long pause = supervisor.step();
    if (ending && supervisor.isSettled()) {
      ended = true;
      return Scheduler.END;
    }
    return pause;
  }

  private Health healthOf(String sink) {
    return sinkHealth.computeIfAbsent(sink, name -> new Health(name, host.clock()));
  }

  private static boolean isOneSink(ChannelPlan plan) {
    return plan.getSinksCount() == 1 && plan.getSinks(0).getName().equals(plan.getName());
  }

  private static ChannelEntry essence(ChannelEntry entry) {
    ChannelEntry.Builder essence = entry.toBuilder();
    essence.getPlanBuilder().clearSources().clearRenamedFrom();
    essence.getPlanBuilder().getSinksBuilderList().forEach(Component.Builder::clearRenamedFrom);
    return essence.build();
  }
}
