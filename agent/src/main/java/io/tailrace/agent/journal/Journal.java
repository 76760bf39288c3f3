package io.tailrace.agent.journal;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.storage.StateFolder;
import io.tailrace.proto.state.FeedState;
import io.tailrace.proto.state.JournalNote;
import io.tailrace.proto.state.Span;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One source's events and progress, on disk until every channel has taken them.
 *
 * <p>One thread opens, writes, maintains and closes it. Any thread may call the methods that say
 * so; they see only what is synced.
 */
public final class Journal implements JournalWriter, AutoCloseable {
  private static final String WRITE_PROBLEM = "write";
  private static final long RETRY_MILLIS = 1_000;

  private final StateFolder folder;
  private final Host host;
  private final Health health;
  private final Runnable wakeWriter;
  private final Runnable wakeReaders;
  private final Retention retention;
  private final Overflow overflow;
  private final Tally tally;
  private final ArrivalTimes arrivalTimes = new ArrivalTimes();

  private volatile Followers wanted = new Followers(Map.of(), Set.of());
  private volatile @Nullable Followers settled;
  private volatile @Nullable JournalView view;

  private @Nullable SegmentLog log;
  private boolean failed;
  private long failedAt;
  private Set<String> skipping = Set.of();

  public Journal(
      StateFolder folder, Host host, Health health, Runnable wakeWriter, Runnable wakeReaders) {
    this.folder = folder;
    this.host = host;
    this.health = health;
    this.wakeWriter = wakeWriter;
    this.wakeReaders = wakeReaders;
    retention = new Retention(folder, health);
    overflow = new Overflow(retention, host.clock());
    tally = new Tally(health);
  }

  /** Before {@link #open}: who is told how many events a full channel, by its id, has missed. */
  public void onDropped(ObjLongConsumer<String> listener) {
    tally.onDropped(listener);
  }

  /**
   * Any thread, and first before {@link #open}: sets the limit and the channels. The change is one
   * step, which precedes any further event.
   */
  public void configure(long limitBytes, Followers followers) {
    retention.setLimit(limitBytes);
    wanted = followers;
    wakeWriter.run();
  }

  /** Any thread: whether {@link #view} shows the last {@link #configure}. */
  public boolean isSettled() {
    return wanted.equals(settled);
  }

  /** Any thread: null until the journal is open. */
  public @Nullable JournalView view() {
    return view;
  }

  /** Any thread. */
  public ArrivalTimes arrivalTimes() {
    return arrivalTimes;
  }

  /** Any thread. */
  public JournalReader newReader(String channel) {
    return new JournalReader(folder, channel);
  }

  /** Any thread: a channel is durably past {@code position}. */
  public void release(String channel, long position) {
    if (retention.release(channel, position)) {
      wakeWriter.run();
    }
  }

  /** Any thread: whether a channel that has read this much should hurry to release it. */
  public boolean needsRelease(long heldBytes) {
    return retention.needsRelease(heldBytes);
  }

  /**
   * Recovers the journal, or makes it.
   *
   * @param cursors what channels have stored of it, which shows whether records have gone missing
   */
  public void open(List<FeedState> cursors) throws IOException {
    log = new JournalRecovery(folder, host, health, cursors).open(wanted);
    publish();
  }

  /** Applies {@link #configure}, deletes what was released, and reports a lack of room. */
  public void maintain() throws JournalException {
    SegmentLog open = log();
    if (open.isDirty() || isResting()) {
      return;
    }
    try {
      // First, since on a full disk this is what makes room.
      boolean changed = retention.trim(open, wanted);
      if (failed || retention.shouldRoll(open)) {
        open.startSegment(open.synced());
        retention.trim(open, wanted);
        changed = true;
      }
      if (changed) {
        publish();
      }
      follow();
    } catch (IOException e) {
      throw fail(e);
    }
    failed = false;
    health.clear(WRITE_PROBLEM);
  }

  /** Whether the {@link #view} has all that was appended. */
  public boolean isSynced() {
    return !failed && !log().isDirty();
  }

  /** Whether it has no channels left, and holds nothing but the source's progress. */
  public boolean isDrained() {
    SegmentLog open = log();
    return isSettled()
        && open.state().spans().isEmpty()
        && open.segments().size() == 1
        && open.eventBytes() == 0;
  }

  @Override
  public String id() {
    return log().state().id();
  }

  @Override
  public Map<String, ByteString> progress() {
    return log().state().progress();
  }

  @Override
  public boolean hasRoom() {
    return !failed && retention.hasRoom(log());
  }

  @Override
  public void append(@Nullable Batch batch, Map<String, ByteString> changes)
      throws JournalException {
    followers();
    append(batch == null ? List.of() : List.of(new RoutedBatch(batch, Map.of())), 0, 0, changes);
  }

  /** Applies {@link #configure}, and returns the channels that the next append is for. */
  public Followers followers() throws JournalException {
    Followers current = settled;
    try {
      return current != null && current.equals(wanted) ? current : follow();
    } catch (IOException e) {
      throw fail(e);
    }
  }

  /**
   * Appends batches that were routed for {@link #followers}. A crash keeps all of them and the
   * progress, or nothing.
   *
   * @param filtered with {@code setAside}, how many more events the progress stands for
   */
  public void append(
      List<RoutedBatch> batches, long filtered, long setAside, Map<String, ByteString> changes)
      throws JournalException {
    Map<String, Long> dropped = skipping.isEmpty() ? Map.of() : Tally.dropped(batches, skipping);
    try {
      if (skipping.isEmpty() && log().state().spans().stream().allMatch(Span::hasEnd)) {
        // A source that was slow to stop must not move its progress past events that go nowhere.
        throw new IOException("no channel takes its events");
      }
      health.storeGaps();
      SegmentFile file = log().prepare(retention.segmentBytes());
      JournalNote.Builder closing = JournalNote.newBuilder().putAllProgress(changes);
      if (filtered + setAside > 0 || !skipping.isEmpty()) {
        closing
            .getCountsBuilder()
            .setFiltered(filtered)
            .setSetAside(setAside)
            .putAllDropped(dropped);
      }
      JournalNote last = closing.build();
      if (batches.isEmpty()) {
        log().append(file, null, last);
      }
      for (int index = 0; index < batches.size(); index++) {
        RoutedBatch routed = batches.get(index);
        JournalNote.Builder note =
            index == batches.size() - 1
                ? last.toBuilder()
                : JournalNote.newBuilder().setContinued(true);
        note.addAllOmissions(routed.omissions(log().state().spans()));
        log().append(file, routed.batch(), note.build());
        tally.add(routed);
      }
    } catch (IOException e) {
      throw fail(e);
    }
    tally.addFiltered(filtered);
    tally.addDropped(dropped);
  }

  @Override
  public void sync() throws JournalException {
    if (!log().isDirty()) {
      return;
    }
    try {
      log().sync();
    } catch (IOException e) {
      throw fail(e);
    }
    tally.report();
    publish();
  }

  @Override
  public void close() {
    if (log != null) {
      log.close();
    }
  }

  private Followers follow() throws IOException {
    Followers followers = wanted;
    SegmentLog open = log();
    JournalState state = open.state();
    Set<String> full = overflow.skipping(open, followers);
    if (followers.equals(settled) && full.equals(skipping)) {
      return followers;
    }
    Followers taking = followers.without(full);
    if (!taking.switchAt(state.spans(), 0, 0).equals(state.spans())) {
      sync();
      // In a snapshot, which is written twice: damage to the spans would lose whole backlogs.
      state.setSpans(taking.switchAt(state.spans(), open.synced(), state.events()));
      open.startSegment(open.synced());
      publish();
    }
    skipping = full;
    settled = followers;
    wakeReaders.run();
    return followers;
  }

  private boolean isResting() {
    return failed && host.clock().tickMillis() - failedAt < RETRY_MILLIS;
  }

  private JournalException fail(IOException cause) {
    if (cause instanceof JournalException handled) {
      return handled;
    }
    log().backToSync();
    failed = true;
    failedAt = host.clock().tickMillis();
    tally.clear();
    publish();
    String message = "cannot write the journal in " + folder.path() + ": " + Causes.of(cause);
    health.problem(WRITE_PROBLEM, Causes.kindOf(cause), message);
    health.add(Metric.FAILURES, 1);
    return new JournalException(message, cause);
  }

  private void publish() {
    JournalView latest = log().view();
    arrivalTimes.note(latest.events(), host.clock().tickMillis());
    view = latest;
    wakeReaders.run();
  }

  private SegmentLog log() {
    return Objects.requireNonNull(log, "the journal is not open");
  }
}
