package io.tailrace.agent.source.taildir;

import com.google.protobuf.ByteString;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Clock;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.source.taildir.file.Disk;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.agent.source.taildir.position.Bookmark;
import io.tailrace.agent.source.taildir.position.PositionFile;
import io.tailrace.agent.source.taildir.position.PositionFile.Snapshot;
import io.tailrace.agent.source.taildir.scan.Selection;
import io.tailrace.agent.source.taildir.text.TextFormat;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a source's positions from Flume's position file, and keeps that file current. */
public final class FlumePositions {
  /** Also the wait after a start, in which the sources that share the file read it. */
  static final long WRITE_MILLIS = 3_000;

  private static final Logger LOG = LoggerFactory.getLogger(FlumePositions.class);
  private static final String NOTICE = "positionFile";

  private final PositionFile file;
  private final Health health;
  private final Clock clock;
  private long nextWrite;
  private boolean stale = true;

  FlumePositions(String path, HostPolicy policy, Health health, Clock clock) {
    this.file = new PositionFile(path, policy);
    this.health = health;
    this.clock = clock;
    nextWrite = clock.tickMillis() + WRITE_MILLIS;
  }

  /**
   * The progress with which a new journal goes on where the source's {@code positionFile} says. It
   * holds checksums, so it stays right through later rotations. No file is changed.
   *
   * @return the changes for the journal's first record; none if there is no position file
   */
  public static Map<String, ByteString> seed(Settings settings, HostPolicy policy, Clock clock)
      throws IOException {
    Optional<String> path = settings.find(TaildirSourceType.POSITION_FILE);
    if (path.isEmpty()) {
      return Map.of();
    }
    Health health = new Health("taildir", clock);
    Catalog catalog = new Catalog(Map.of());
    Optional<Snapshot> left =
        new FlumePositions(path.get(), policy, health, clock).takeOver(catalog);
    if (left.isEmpty()) {
      return Map.of();
    }
    Disk disk = Disk.under(policy);
    Rules rules = new Rules(settings, "", firstStart(left, clock));
    TextFormat format = new TextFormat(settings);
    try (OpenLogs open = new OpenLogs(disk, catalog, clock)) {
      Troubles troubles = new Troubles(health);
      Tracker tracker = new Tracker(disk, catalog, open, rules, format, troubles, health, clock);
      tracker.inherit(Inheritance.cursors(left.get(), disk, rules, format));
      tracker.update();
    }
    return catalog.takeChanges();
  }

  /** Later than the position file, so that one writing of it is taken over once. */
  static long firstStart(Optional<Snapshot> left, Clock clock) {
    return Math.max(clock.epochMillis(), left.map(Snapshot::writtenMillis).orElse(0L) + 1);
  }

  /**
   * The positions to go on from: at a first start, or if Flume has run since. Empties the catalog.
   */
  Optional<Snapshot> takeOver(Catalog catalog) throws IOException {
    boolean first = catalog.source().getVersion() == 0;
    Optional<Snapshot> left;
    try {
      left = file.read().filter(found -> first || isNewerThan(catalog, found));
    } catch (IOException e) {
      if (!first) {
        return Optional.empty();
      }
      throw new IOException(
          "cannot read Flume's positions: %s. Mend that, or remove %s to start afresh"
              .formatted(Causes.of(e), file.path()),
          e);
    }
    if (left.isPresent()) {
      catalog.clear();
      if (left.get().whole()) {
        LOG.info("Going on from the positions in {}", file.path());
      } else {
        LOG.warn(
            "{} is empty or torn, with {} whole positions. Other files start afresh, as in Flume,"
                + " so lines may repeat",
            file.path(),
            left.get().bookmarks().size());
      }
    }
    return left;
  }

  private static boolean isNewerThan(Catalog catalog, Snapshot left) {
    Selection selection = Selection.of(catalog.source());
    return left.whole()
        && !left.ours()
        && left.bookmarks().stream().anyMatch(bookmark -> selection.selects(bookmark.file()))
        && left.writtenMillis() > catalog.source().getFirstStartMillis()
        && catalog.logs().stream()
            .allMatch(log -> left.writtenMillis() >= log.stamp.modifiedMillis());
  }

  void noteChange() {
    stale = true;
  }

  /** When {@link #write} should be called, in ticks. */
  long due() {
    return stale ? nextWrite : Long.MAX_VALUE;
  }

  /** All of the catalog must be synced. A failure harms only the way back, so reading goes on. */
  void write(Catalog catalog) {
    if (!stale) {
      return;
    }
    nextWrite = clock.tickMillis() + WRITE_MILLIS;
    Selection selection = Selection.of(catalog.source());
    List<Bookmark> bookmarks =
        catalog.logs().stream()
            .filter(log -> !log.isLost() && !log.deleted)
            .map(FlumePositions::bookmarkOf)
            .filter(bookmark -> selection.selects(bookmark.file()))
            .toList();
    try {
      file.write(bookmarks, selection::selects);
      stale = false;
      health.clear(NOTICE);
    } catch (IOException e) {
      health.notice(
          NOTICE,
          "cannot write %s, so going back to Flume would repeat lines: %s"
              .formatted(file.path(), Causes.of(e)));
    }
  }

  /** Copies and archives get their length, since Flume would read them otherwise. */
  private static Bookmark bookmarkOf(Log log) {
    String name = log.record().getName();
    return new Bookmark(
        log.stamp.inode(),
        log.isFollowed() && !log.isCompressed() ? log.offset() : log.stamp.size(),
        log.isFollowed() && !log.isRotated()
            ? name
            : PathText.folderOf(name) + PathText.nameOf(log.location()));
  }
}
