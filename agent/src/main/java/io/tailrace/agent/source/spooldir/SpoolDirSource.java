package io.tailrace.agent.source.spooldir;

import io.tailrace.agent.audit.Timeline;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.agent.source.spooldir.SpoolFolder.Waiting;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.proto.audit.Wait;
import io.tailrace.topology.component.HttpSourceType;
import io.tailrace.topology.component.SpoolDirSourceType;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Reads the files that are put into a folder, in the order of steps that makes that exactly once.
 *
 * <ol>
 *   <li>A file's last events are stored with a position that says so.
 *   <li>Only then is the file retired: renamed, deleted or marked. Its folder is synced.
 *   <li>Only then is its position forgotten.
 * </ol>
 */
public final class SpoolDirSource implements Source {
  private static final int MOST_CURRENT_FILES = 64;
  private static final long LEAST_POLL_MILLIS = 10;
  private static final long LONGEST_PAUSE_MILLIS = 1_000;
  private static final long RECOUNT_MILLIS = 5_000;

  private final Health health;
  private final Clock clock;
  private final JournalWriter journal;
  private final SpoolFolder folder;
  private final Positions positions;
  private final OpenFiles files;
  private final WaitingLine line;
  private final Troubles troubles;
  private final Unopened unopened;
  private final FlumeHandover flume;
  private final Deserializer deserializer;
  private final long pollMillis;
  private final long settleMillis;
  private final BatchBuilder batch;
  private final Survey survey = new Survey();
  private long nextScan = Long.MIN_VALUE;
  private long nextRecount = Long.MIN_VALUE;

  public SpoolDirSource(SourceContext context, HostPolicy policy) throws IOException {
    Settings settings = context.settings();
    health = context.health();
    clock = context.clock();
    journal = context.journal();
    batch = journal.newBuilder();
    folder = new SpoolFolder(settings, policy);
    positions = new Positions(journal);
    files = new OpenFiles(context, folder, positions);
    line = new WaitingLine(settings, clock);
    troubles = new Troubles(health, clock);
    unopened = new Unopened(health);
    flume = new FlumeHandover(folder, files, positions, troubles, policy);
    pollMillis =
        Math.max(LEAST_POLL_MILLIS, settings.get(SpoolDirSourceType.POLL_INTERVAL).toMillis());
    settleMillis = settings.get(SpoolDirSourceType.SETTLE_TIME).toMillis();
    deserializer =
        switch (settings.get(SpoolDirSourceType.FORMAT)) {
          case LINE -> new LineDeserializer(settings, health);
          case AVRO -> new AvroDeserializer(settings.get(SpoolDirSourceType.SCHEMA_HEADER));
          case BLOB ->
              new BlobDeserializer(
                  HttpSourceType.blobLimit(settings.get(SpoolDirSourceType.MAX_BLOB_SIZE)), health);
        };
  }

  @Override
  public long poll() throws IOException {
    troubles.expire();
    if (!journal.hasRoom()) {
      recountIfDue();
      return LONGEST_PAUSE_MILLIS;
    }
    positions.store(batch);
    flume.takeOverOnce(batch);
    if (line.wantsScan() && clock.tickMillis() >= nextScan) {
      scan();
    }
    files.all().forEach(this::read);
    while (hasWaiting() && !batch.isFull()) {
      open(line.next()).ifPresent(this::read);
    }
    boolean busy = !batch.isEmpty();
    positions.store(batch);
    retireFinished();
    files.endOldWatches();
    reportUnread();
    return busy || hasWaiting() ? 0 : Math.min(pollMillis, LONGEST_PAUSE_MILLIS);
  }

  @Override
  public void rewind() {
    positions.rewind();
  }

  @Override
  public long caughtUpTo(long polledAt) {
    // A slow writer may have added to a file that was put away.
    boolean reopened =
        files.all().stream().anyMatch(file -> !files.isCurrent(file) && !file.isDone());
    return reopened ? Timeline.NEVER : survey.caughtUpTo();
  }

  @Override
  public void hurry() {
    nextScan = Long.MIN_VALUE;
  }

  @Override
  public List<Wait> unread() {
    return survey.unread(troubles.resting());
  }

  @Override
  public void close() {
    flume.handBack();
    files.all().forEach(files::close);
    health.set(Metric.FILES_OPEN, 0);
  }

  private boolean hasWaiting() {
    return !line.isEmpty() && files.current().size() < MOST_CURRENT_FILES;
  }

  private void reportUnread() {
    long begun = files.all().stream().mapToLong(SpoolFile::unreadBytes).sum();
    health.set(Metric.UNREAD_BYTES, line.bytes() + begun);
  }

  /** Files pile up while the journal is full, and a scan would change positions. */
  private void recountIfDue() throws IOException {
    if (clock.tickMillis() >= nextRecount && positions.areStored()) {
      List<Waiting> found = folder.scan(Set.copyOf(positions.files()), troubles);
      found.removeIf(file -> files.isReading(file.path()));
      line.recount(found);
      reportUnread();
      nextRecount = clock.tickMillis() + Math.max(pollMillis, RECOUNT_MILLIS);
    }
  }

  private void scan() throws IOException {
    Set<Path> begun = Set.copyOf(positions.files());
    long startedAt = clock.tickMillis();
    List<Waiting> found = folder.scan(begun, troubles);
    List<Waiting> awaited = new ArrayList<>(found);
    files.current().forEach(file -> awaited.add(new Waiting(file.path(), file.stamp())));
    unopened.scanned(found, path -> begun.contains(path) || files.isReading(path));
    survey.scanned(startedAt, awaited, troubles.resting().isEmpty() && !unopened.isInDoubt());
    files.forgetMissing(found);
    // A file that is being read may be marked before its turn came again, and be read anew.
    found.removeIf(file -> files.isReading(file.path()) || troubles.isResting(file.path()));
    line.refill(found, begun);
    nextScan = clock.tickMillis() + pollMillis;
  }

  private Optional<SpoolFile> open(Waiting waiting) {
    try {
      Optional<SpoolFile> file = files.open(waiting);
      unopened.opened(waiting);
      return file;
    } catch (NoSuchFileException movedSinceTheScan) {
      return Optional.empty();
    } catch (IOException e) {
      troubles.failed(waiting.path(), "is not read: " + Causes.of(e));
      return Optional.empty();
    }
  }

  private void read(SpoolFile file) {
    boolean current = files.isCurrent(file);
    boolean moved = false;
    try {
      while (!batch.isFull() && look(file)) {
        moved = true;
        file.read(deserializer, batch, clock.epochMillis());
      }
    } catch (IOException e) {
      troubles.failed(file.path(), "is not read to its end: " + Causes.of(e));
      files.close(file);
    }
    if (moved && current) {
      positions.put(file);
    }
  }

  /** Reports any change to the file, and returns whether there is something to read now. */
  private boolean look(SpoolFile file) throws IOException {
    SpoolFile.Change change = file.look(clock.tickMillis() + settleMillis);
    if (change != SpoolFile.Change.NONE) {
      troubles.misused(
          file.path(),
          "changed after its reading began; write each file under a hidden name, and rename it when it is whole");
    }
    if (change == SpoolFile.Change.REWRITTEN) {
      health.gap(
          PathText.of(file.path())
              + " was overwritten, and is read from its start; lines may repeat or be lost");
    }
    boolean readable = file.isReadable(clock.tickMillis());
    Stamp seen = readable ? folder.stampOf(file) : null;
    if (seen != null) {
      file.restamp(seen);
    }
    return readable;
  }

  private void retireFinished() throws IOException {
    List<Path> retired = new ArrayList<>();
    for (SpoolFile file : files.current()) {
      try {
        if (file.isDone() && retire(file)) {
          retired.add(file.path());
        }
      } catch (IOException e) {
        troubles.failed(file.path(), "was read, but cannot be put away: " + Causes.of(e));
        files.close(file);
      }
    }
    folder.sync();
    retired.forEach(positions::remove);
    retired.forEach(survey::retired);
    positions.store(batch);
  }

  /** False if the file has just changed, which the next look reports. */
  private boolean retire(SpoolFile file) throws IOException {
    Stamp seen = folder.stampOf(file);
    if (seen != null && seen.size() != file.stamp().size()) {
      return false;
    }
    if (seen != null) {
      file.restamp(seen);
      folder.retire(file, troubles);
    }
    files.watch(file, seen == null);
    health.add(Metric.FILES_FINISHED, 1);
    return true;
  }
}
