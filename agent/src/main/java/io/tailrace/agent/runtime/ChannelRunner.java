package io.tailrace.agent.runtime;

import io.tailrace.agent.audit.ChannelTrail;
import io.tailrace.agent.channel.Channel;
import io.tailrace.agent.channel.ChannelSpec;
import io.tailrace.agent.channel.Release;
import io.tailrace.agent.channel.Standing;
import io.tailrace.agent.health.GapLog;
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
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;

/** One channel's state and the thread that owns it, through changes to its sinks. */
final class ChannelRunner {
  private final TopologyFolder folder;
  private final Supplier<Map<String, Journal>> journals;
  private final Components components;
  private final Host host;
  private final Health health;
  private final ChannelTrail trail;
  private final SinkHealths sinkHealths;
  private final Queue<Release> releases = new ConcurrentLinkedQueue<>();
  private final Scheduler.Worker worker;
  private final Supervisor supervisor;
  private volatile ChannelEntry entry;
  private volatile AtomicReference<Standing> standing =
      new AtomicReference<>(new Standing.Starting());
  private volatile boolean ending;
  private volatile boolean ended;

  ChannelRunner(
      ChannelEntry entry,
      TopologyFolder folder,
      Supplier<Map<String, Journal>> journals,
      ChannelTrail trail,
      GapLog gaps,
      Components components,
      Host host) {
    this.trail = trail;
    this.entry = entry;
    this.folder = folder;
    this.journals = journals;
    this.components = components;
    this.host = host;
    health = new Health(entry.getPlan().getName(), host.clock(), gaps);
    health.setStarted(true);
    sinkHealths = new SinkHealths(host.clock(), gaps);
    worker = host.scheduler().newWorker("channel " + entry.getPlan().getName());
    supervisor = new Supervisor(host, health);
  }

  /** How a source names this channel when it has to wait for it. */
  static String describe(ChannelPlan plan) {
    if (isOneSink(plan) || plan.getSinksCount() == 0) {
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

  /** Any thread: changes with the work that is done. A report changes during a hang too. */
  List<Long> progress() {
    return sinkHealths.progress(health);
  }

  /** Breaks into a sink that hangs, so that the channel can stop. */
  void interrupt() {
    worker.interrupt();
  }

  boolean isDrained() {
    Standing now = standing.get();
    return now instanceof Standing.Drained || now instanceof Standing.Discarded;
  }

  void end() {
    supervisor.run(Optional.empty());
    ending = true;
    worker.wake();
  }

  boolean hasEnded() {
    return ended;
  }

  /** Any thread: the channel was full, and its source went on without it. */
  void countDropped(long events) {
    health.add(Metric.EVENTS_DROPPED, events);
    if (health.get(Metric.EVENTS_DROPPED) == events) {
      tellDropped();
    }
  }

  /** Any thread: hands the channel a release, unless it holds nothing for that receiver. */
  boolean offer(Release release) throws IOException {
    if (!release.concerns(folder.channels().child(entry.getId()))) {
      return false;
    }
    releases.add(release);
    worker.wake();
    return true;
  }

  void withdraw(Release release) {
    releases.remove(release);
  }

  ChannelEntry entry() {
    return entry;
  }

  ChannelTrail trail() {
    return trail;
  }

  String name() {
    return entry.getPlan().getName();
  }

  /** Reports what is dropped with the channel, if it was discarded. */
  Optional<ComponentReport> reportDiscard() {
    if (!(standing.get() instanceof Standing.Discarded discarded)
        || (discarded.events() == 0 && !discarded.unfinishedFiles())) {
      return Optional.empty();
    }
    Health last = new Health(name(), host.clock());
    last.setStarted(true);
    last.add(Metric.EVENTS_LOST, discarded.events());
    last.gap(
        discarded.events()
            + " events were discarded on request"
            + (discarded.unfinishedFiles()
                ? ", and any files that the sink left open keep their hidden names"
                : ""));
    return Optional.of(last.report().setKind(ComponentReport.Kind.CHANNEL).build());
  }

  List<ComponentReport> report() {
    // In this order, so that the numbers are at least as new as the state that vouches for them.
    ChannelEntry current = entry;
    boolean settled = isSettled();
    Standing now = standing.get();
    tellDropped();
    ComponentReport.Builder channel = health.report().setKind(ComponentReport.Kind.CHANNEL);
    if (current.getDisowned() && now instanceof Standing.Paused) {
      channel
          .addNoticesBuilder()
          .setMessage("holds events from an earlier cluster, until this topology is applied here")
          .setSinceMillis(host.clock().epochMillis());
    }
    List<ComponentReport.Builder> parts = new ArrayList<>(List.of(channel));
    parts.addAll(sinkHealths.report(current.getPlan().getSinksList(), channel));
    for (ComponentReport.Builder part : parts) {
      if (now instanceof Standing.Starting) {
        part.setState(ComponentReport.State.STARTING);
      } else if (now instanceof Standing.Paused) {
        part.setState(ComponentReport.State.PAUSED);
      } else if (current.getPlan().getPaused() && part.getProblemsCount() == 0) {
        part.setState(ComponentReport.State.RUNNING);
      }
    }
    List<ComponentReport> reports =
        parts.stream()
            .map(part -> Reports.staged(part, current.getStage(), settled).build())
            .toList();
    return isOneSink(current.getPlan())
        ? List.of(Reports.merge(reports.get(1), reports.get(0)))
        : reports;
  }

  private void tellDropped() {
    long events = health.get(Metric.EVENTS_DROPPED);
    if (events > 0) {
      health.notice(
          "dropped",
          "has dropped " + events + " events, since its backlog was at the journal's limit");
    }
  }

  private void restart() {
    // One for each generation: an earlier one's word does not hold for this one.
    AtomicReference<Standing> own = new AtomicReference<>(new Standing.Starting());
    standing = own;
    health.rename(entry.getPlan().getName());
    ChannelSpec spec =
        new ChannelSpec(
            entry.getId(),
            folder.topology(),
            entry.getPlan(),
            folder.channels().child(entry.getId()),
            journals,
            health,
            sinkHealths::of,
            components::sink,
            entry.getStage() == Stage.DRAINING,
            own::set,
            releases,
            trail,
            worker::wake);
    supervisor.run(
        Optional.of(
            () -> {
              sinkHealths.keepOnly(spec.plan().getSinksList());
              return Channel.open(spec, host);
            }));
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

  private static boolean isOneSink(ChannelPlan plan) {
    return plan.getSinksCount() == 1 && plan.getSinks(0).getName().equals(plan.getName());
  }

  private static ChannelEntry essence(ChannelEntry entry) {
    ChannelEntry.Builder essence = entry.toBuilder();
    essence.getPlanBuilder().clearSources().clearRenamedFrom().clearFilter();
    essence.getPlanBuilder().getSinksBuilderList().forEach(Component.Builder::clearRenamedFrom);
    return essence.build();
  }
}
