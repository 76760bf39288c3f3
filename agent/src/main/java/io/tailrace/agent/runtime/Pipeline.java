package io.tailrace.agent.runtime;

import static java.util.Objects.requireNonNull;

import io.tailrace.agent.audit.GapBook;
import io.tailrace.agent.audit.Trails;
import io.tailrace.agent.channel.CheckpointFile;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.journal.Followers;
import io.tailrace.agent.journal.Journal;
import io.tailrace.agent.tap.TapPoint;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.TopologyReport;
import io.tailrace.proto.plan.Filter;
import io.tailrace.proto.state.ChannelEntry;
import io.tailrace.proto.state.FeedState;
import io.tailrace.proto.state.Manifest;
import io.tailrace.proto.state.SourceEntry;
import io.tailrace.proto.state.Stage;
import io.tailrace.topology.model.Filters;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/**
 * The threads of one topology on this agent, kept in step with its manifest. One caller at a time,
 * but any thread may ask for a report.
 */
final class Pipeline {
  private static final long SOURCE_STOP_MILLIS = 5_000;
  private static final long CHANNEL_STOP_MILLIS = 10_000;
  private static final long INTERRUPTED_STOP_MILLIS = 2_000;

  private final TopologyFolder folder;
  private final Components components;
  private final Host host;
  private final Trails trails;
  private final GapBook gaps;
  private final Map<String, SourceRunner> sources = new ConcurrentSkipListMap<>();
  private final Map<String, ChannelRunner> channels = new ConcurrentSkipListMap<>();

  /** What was lost with the channels that were discarded, by name. */
  private final Map<String, ComponentReport> discards = new ConcurrentSkipListMap<>();

  private volatile Map<String, Journal> journals = Map.of();
  private volatile Manifest manifest = Manifest.getDefaultInstance();

  Pipeline(TopologyFolder folder, Trails trails, GapBook gaps, Components components, Host host) {
    this.trails = trails;
    this.gaps = gaps;
    this.folder = folder;
    this.components = components;
    this.host = host;
  }

  /** Starts, stops and restarts what a stored manifest calls for, and leaves the rest running. */
  void follow(Manifest next) {
    manifest = next;
    List<SourceEntry> wanted =
        next.getSourcesList().stream().filter(entry -> entry.getStage() != Stage.RETIRED).toList();
    // All changed sources stop before any starts, since one may take over another's port.
    wanted.forEach(entry -> runnerOf(entry).stopUnlessSame(entry));
    awaitSources(() -> sources.values().stream().allMatch(SourceRunner::isSettled));
    // These are there before any source starts, to count what a full channel misses.
    List<ChannelRunner> added = new ArrayList<>();
    for (ChannelEntry entry : next.getChannelsList()) {
      if (!channels.containsKey(entry.getId())) {
        ChannelRunner runner =
            new ChannelRunner(
                entry,
                folder,
                () -> journals,
                trails.channel(entry.getId()),
                gaps,
                components,
                host);
        channels.put(entry.getId(), runner);
        added.add(runner);
      }
    }

    // Journals first: a removed channel must know where its events end before it can drain.
    wanted.forEach(entry -> runnerOf(entry).update(entry, followersOf(entry)));
    publishJournals();
    for (ChannelEntry entry : next.getChannelsList()) {
      ChannelRunner runner = requireNonNull(channels.get(entry.getId()));
      if (added.contains(runner)) {
        runner.start();
      } else {
        runner.update(entry);
      }
    }
    awaitChannels();
  }

  /** The manifest without what has drained. */
  Manifest withoutDrained() {
    Manifest.Builder next = manifest.toBuilder().clearChannels();
    for (ChannelEntry entry : manifest.getChannelsList()) {
      ChannelRunner runner = channels.get(entry.getId());
      if (runner == null || !runner.isDrained()) {
        next.addChannels(entry);
      }
    }
    for (SourceEntry.Builder entry : next.getSourcesBuilderList()) {
      SourceRunner runner = sources.get(entry.getId());
      if (runner != null && runner.isDrained()) {
        entry.setStage(Stage.RETIRED);
      }
    }
    return next.build();
  }

  /** Lets go of what a stored {@link #withoutDrained} no longer lists. */
  void retire(Manifest next) throws IOException {
    for (SourceEntry entry : next.getSourcesList()) {
      SourceRunner runner = entry.getStage() == Stage.RETIRED ? sources.get(entry.getId()) : null;
      if (runner != null) {
        trails.retireSource(entry.getId(), requireNonNull(runner.journal().view()).id());
        sources.remove(entry.getId());
        runner.end();
        awaitEnd(runner::hasEnded);
      }
    }
    List<String> gone = new ArrayList<>(channels.keySet());
    next.getChannelsList().forEach(entry -> gone.remove(entry.getId()));
    gone.stream()
        .map(channels::get)
        .forEach(runner -> runner.reportDiscard().ifPresent(this::remember));
    gone.forEach(trails::retireChannel);
    List<ChannelRunner> ending = gone.stream().map(channels::remove).toList();
    ending.forEach(ChannelRunner::end);
    follow(next);
    awaitEnd(() -> ending.stream().allMatch(ChannelRunner::hasEnded));
    for (String id : gone) {
      host.disk().delete(folder.channels().resolve(id));
    }
  }

  List<SourceRunner> sources() {
    return List.copyOf(sources.values());
  }

  List<ChannelRunner> channels() {
    return List.copyOf(channels.values());
  }

  /** Any thread. */
  TapPoint tapPoint() {
    return new TapPoint(manifest, journals, report());
  }

  boolean isEmpty() {
    return sources.isEmpty() && channels.isEmpty();
  }

  TopologyReport report() {
    TopologyReport.Builder report = TopologyReport.newBuilder().setTopology(folder.topology());
    sources.values().forEach(runner -> report.addComponents(runner.report()));
    channels.values().forEach(runner -> report.addAllComponents(runner.report()));
    for (ComponentReport discard : discards.values()) {
      report.getComponentsBuilderList().stream()
          .filter(
              live ->
                  live.getKind() != ComponentReport.Kind.SOURCE
                      && live.getName().equals(discard.getName()))
          .findFirst()
          .ifPresentOrElse(
              live -> Reports.inherit(live, discard), () -> report.addComponents(discard));
    }
    return report.build();
  }

  /** Sources stop first, so that the sinks have the last word. */
  void stop() {
    sources.values().forEach(SourceRunner::end);
    awaitSources(() -> sources.values().stream().allMatch(SourceRunner::hasEnded));
    channels.values().forEach(ChannelRunner::end);
    awaitChannels();
  }

  private void remember(ComponentReport discard) {
    ComponentReport.Builder all = discard.toBuilder();
    Reports.inherit(
        all, discards.getOrDefault(discard.getName(), ComponentReport.getDefaultInstance()));
    discards.put(discard.getName(), all.build());
  }

  private SourceRunner runnerOf(SourceEntry entry) {
    return sources.computeIfAbsent(
        entry.getId(),
        id -> {
          SourceRunner runner =
              new SourceRunner(
                  entry,
                  folder.journals().child(id),
                  () -> cursorsIn(id),
                  () -> channels.values().forEach(ChannelRunner::wake),
                  trails.source(id),
                  gaps,
                  components,
                  host);
          runner.journal().onDropped(this::countDropped);
          return runner;
        });
  }

  private void countDropped(String channel, long events) {
    Optional.ofNullable(channels.get(channel)).ifPresent(runner -> runner.countDropped(events));
  }

  private Followers followersOf(SourceEntry source) {
    Map<String, String> following = new HashMap<>();
    Map<String, Filter> filters = new HashMap<>();
    for (ChannelEntry channel : manifest.getChannelsList()) {
      if (source.getStage() == Stage.PLANNED
          && channel.getStage() == Stage.PLANNED
          && channel.getPlan().getSourcesList().contains(source.getPlan().getSource().getName())) {
        following.put(channel.getId(), ChannelRunner.describe(channel.getPlan()));
        filters.put(
            channel.getId(), Filters.between(source.getPlan().getSource(), channel.getPlan()));
      }
    }
    Set<String> existing =
        manifest.getChannelsList().stream().map(ChannelEntry::getId).collect(Collectors.toSet());
    filters.values().removeIf(Filters.NONE::equals);
    return new Followers(following, existing, filters);
  }

  private List<FeedState> cursorsIn(String source) throws IOException {
    List<FeedState> cursors = new ArrayList<>();
    for (ChannelEntry channel : manifest.getChannelsList()) {
      CheckpointFile.peek(folder.channels().child(channel.getId())).getFeedsList().stream()
          .filter(feed -> feed.getSource().equals(source))
          .forEach(cursors::add);
    }
    return cursors;
  }

  private void publishJournals() {
    Map<String, Journal> open = new HashMap<>();
    sources.forEach((id, runner) -> open.put(id, runner.journal()));
    journals = open;
    channels.values().forEach(ChannelRunner::wake);
  }

  /** A source that hangs is not waited for: its own thread goes on with the change when it can. */
  private void awaitSources(BooleanSupplier stopped) {
    host.scheduler().await(stopped, SOURCE_STOP_MILLIS);
  }

  /** What has drained waits for nothing but the local disk, and its folder must not be shared. */
  private void awaitEnd(BooleanSupplier ended) {
    host.scheduler().await(ended, Integer.MAX_VALUE);
  }

  /** Finishing many files takes its time; only a channel that gets nowhere is interrupted. */
  private void awaitChannels() {
    BooleanSupplier settled = () -> stopping().isEmpty();
    List<List<Long>> before = stopping().stream().map(ChannelRunner::progress).toList();
    while (!host.scheduler().await(settled, CHANNEL_STOP_MILLIS)) {
      List<List<Long>> now = stopping().stream().map(ChannelRunner::progress).toList();
      if (now.equals(before)) {
        stopping().forEach(ChannelRunner::interrupt);
        host.scheduler().await(settled, INTERRUPTED_STOP_MILLIS);
        return;
      }
      before = now;
    }
  }

  private List<ChannelRunner> stopping() {
    return channels.values().stream().filter(runner -> !runner.isSettled()).toList();
  }
}
