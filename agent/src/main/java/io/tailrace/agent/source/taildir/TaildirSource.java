package io.tailrace.agent.source.taildir;

import com.google.protobuf.ByteString;
import io.tailrace.agent.audit.Waits;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.policy.Permissions;
import io.tailrace.agent.policy.PolicyException;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.position.PositionFile;
import io.tailrace.agent.source.taildir.text.TextFormat;
import io.tailrace.proto.audit.Wait;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows files as they grow and rotate, and stores each of their lines once. */
public final class TaildirSource implements Source {

  private static final long LEVELS_MILLIS = 500;
  private static final int BATCHES_PER_SYNC = 8;
  private static final int TURNS_PER_SYNC = 2048;

  private final JournalWriter journal;
  private final Health health;
  private final Clock clock;
  private final Catalog catalog;
  private final OpenLogs open;
  private final Troubles troubles;
  private final Tracker tracker;
  private final LogReader reader;
  private final Lookout lookout;
  private final ReadQueue queue = new ReadQueue();
  private final Survey survey = new Survey();
  private final BatchBuilder batch;
  private final Appender appender;
  private final HostPolicy policy;
  private final Optional<FlumePositions> positions;
  private Permissions permissions;
  private boolean synced;
  private boolean rewound;
  private boolean levelsStale;
  private long nextLevels = Long.MIN_VALUE;

  public TaildirSource(SourceContext context, HostPolicy policy) throws IOException {
    this(context, Disk.under(policy), policy);
  }

  TaildirSource(SourceContext context, Disk disk, HostPolicy policy) throws IOException {
    this.policy = policy;
    permissions = policy.current();
    journal = context.journal();
    batch = journal.newBuilder();
    appender = new Appender(journal, batch);
    health = context.health();
    clock = context.clock();
    catalog = new Catalog(journal.progress());
    positions =
        context
            .settings()
            .find(TaildirSourceType.POSITION_FILE)
            .map(path -> new FlumePositions(path, policy, health, clock));
    Optional<PositionFile.Snapshot> left =
        positions.isPresent() ? positions.get().takeOver(catalog) : Optional.empty();
    long firstStart =
        catalog.source().getVersion() == 0
            ? FlumePositions.firstStart(left, clock)
            : catalog.source().getFirstStartMillis();
    Rules rules = new Rules(context.settings(), context.hostName(), firstStart);
    TextFormat format = new TextFormat(context.settings());
    open = new OpenLogs(disk, catalog, clock);
    troubles = new Troubles(health);
    tracker = new Tracker(disk, catalog, open, rules, format, troubles, health, clock);
    if (left.isPresent()) {
      tracker.inherit(Inheritance.cursors(left.get(), disk, rules, format));
    }
    reader = new LogReader(catalog, open, queue, format, batch, health, clock);
    lookout = new Lookout(disk, open, context.wake());
  }

  @Override
  public long poll() throws IOException {
    synced = false;
    followPolicy();
    lookout.look(this::noteWrite, clock.tickMillis());
    if (rewound || lookout.isScanDue(clock.tickMillis())) {
      scan();
    }
    queue.addDue(clock.tickMillis());
    int batches = 0;
    for (int turn = 0; turn < TURNS_PER_SYNC && batches < BATCHES_PER_SYNC && hasWork(); turn++) {
      visit(queue.take(), reader::read);
      if (batch.isFull()) {
        appender.appendSoon(takeChanges());
        batches++;
      }
    }
    appender.flush();
    // A full journal is not burdened with the mere growth of files.
    if (!batch.isEmpty() || catalog.isEdited() || (catalog.hasAdvanced() && journal.hasRoom())) {
      appender.append(takeChanges());
    }
    journal.sync();
    synced = true;
    if (clock.tickMillis() >= positionsDue()) {
      writePositions();
    }
    reportLevels();
    return hasWork() ? 0 : idleMillis();
  }

  @Override
  public void rewind() throws IOException {
    appender.clear();
    catalog.rewind(journal.progress());
    rewound = true;
  }

  @Override
  public long caughtUpTo(long polledAt) {
    return survey.caughtUpTo();
  }

  @Override
  public void hurry() {
    if (!survey.isWaiting()) {
      lookout.hastenScan();
    }
  }

  @Override
  public List<Wait> unread() {
    Map<String, Wait> waits = new LinkedHashMap<>();
    troubles.paths().forEach(path -> waits.put(path, Waits.of(path, 0, "cannot be read")));
    survey
        .unread(queue::contains)
        .forEach(
            wait ->
                waits.merge(
                    wait.getFile(),
                    wait,
                    (trouble, unread) -> trouble.toBuilder().setBytes(unread.getBytes()).build()));
    return Waits.fewest(List.copyOf(waits.values()));
  }

  @Override
  public void close() {
    if (synced) {
      writePositions();
    }
    lookout.close();
    open.close();
  }

  private long positionsDue() {
    return positions.map(FlumePositions::due).orElse(Long.MAX_VALUE);
  }

  private void writePositions() {
    positions.ifPresent(file -> file.write(catalog));
  }

  /** A file is judged when it is opened, so one that is no longer allowed is closed. */
  private void followPolicy() {
    Permissions now = policy.current();
    if (now.equals(permissions)) {
      return;
    }
    permissions = now;
    for (Log log : catalog.logs()) {
      try {
        if (open.isOpen(log)) {
          now.requireReadable(log.path());
        }
      } catch (PolicyException reportedWhenItIsOpenedAgain) {
        open.close(log);
        log.suspect = true;
      }
    }
    lookout.hastenScan();
  }

  private void scan() {
    long startedAt = clock.tickMillis();
    Tracker.Outcome outcome = tracker.update();
    if (!outcome.unsettled() && !troubles.exist()) {
      survey.scanned(startedAt, catalog.logs());
    }
    queue.refill(catalog.logs());
    lookout.scanned(outcome, catalog.logs(), !queue.isEmpty(), clock.tickMillis());
    rewound = false;
    levelsStale = true;
    nextLevels = Long.MIN_VALUE;
  }

  private long idleMillis() {
    long now = clock.tickMillis();
    if (!queue.isEmpty()) {
      return Lookout.POLL_MILLIS;
    }
    long due = Math.min(Math.min(lookout.nextLook(now), queue.nextDue()), positionsDue());
    return Math.max(now + 1, levelsStale ? Math.min(due, nextLevels) : due) - now;
  }

  private boolean hasWork() {
    return !queue.isEmpty() && (!batch.isEmpty() || journal.hasRoom());
  }

  private void noteWrite(Log log) {
    // Without room to read, it is still worth knowing how much there is and whether it is intact.
    if (journal.hasRoom() || visit(log, open::observe)) {
      queue.add(log);
    }
  }

  /** Work on a log's file that returns false if the file no longer holds the log. */
  private interface Visit {
    boolean apply(Log log) throws IOException;
  }

  private boolean visit(Log log, Visit visit) {
    levelsStale = true;
    try {
      if (visit.apply(log)) {
        return true;
      }
      lookout.hastenScan();
    } catch (NoSuchFileException e) {
      lookout.hastenScan();
    } catch (IOException e) {
      troubles.report(log.path(), e);
    }
    log.suspect = true;
    return false;
  }

  private Map<String, ByteString> takeChanges() {
    positions.ifPresent(FlumePositions::noteChange);
    return catalog.takeChanges();
  }

  private void reportLevels() {
    if (!levelsStale || clock.tickMillis() < nextLevels) {
      return;
    }
    long tracked = 0;
    long unread = 0;
    long deleted = 0;
    for (Log log : catalog.logs()) {
      if (log.headers != null && !log.isLost()) {
        tracked++;
        unread += log.unreadBytes();
        deleted += log.deleted ? log.stamp.size() : 0;
      }
    }
    health.set(Metric.FILES_TRACKED, tracked);
    health.set(Metric.FILES_OPEN, open.count());
    health.set(Metric.UNREAD_BYTES, unread);
    health.set(Metric.DELETED_FILE_BYTES, deleted);
    levelsStale = false;
    nextLevels = clock.tickMillis() + LEVELS_MILLIS;
  }
}
