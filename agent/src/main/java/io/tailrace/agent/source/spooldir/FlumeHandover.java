package io.tailrace.agent.source.spooldir;

import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.source.spooldir.FlumeTracker.Place;
import io.tailrace.agent.source.spooldir.SpoolFolder.Waiting;
import io.tailrace.agent.source.taildir.file.PathText;
import io.tailrace.proto.spooldir.SpoolPosition;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes on in a half-read file where Flume left off, and lets Flume do the same after a stop. */
final class FlumeHandover {
  private static final Logger LOG = LoggerFactory.getLogger(FlumeHandover.class);

  private final SpoolFolder folder;
  private final OpenFiles files;
  private final Positions positions;
  private final Troubles troubles;
  private final HostPolicy policy;
  private final Path tracker;
  private boolean tookOver;

  FlumeHandover(
      SpoolFolder folder,
      OpenFiles files,
      Positions positions,
      Troubles troubles,
      HostPolicy policy) {
    this.folder = folder;
    this.files = files;
    this.positions = positions;
    this.troubles = troubles;
    this.policy = policy;
    tracker = folder.trackerFolder().resolve(FlumeTracker.NAME);
  }

  /** Flume's tracker goes once its place is ours, so that it never applies to a later file. */
  void takeOverOnce(BatchBuilder batch) throws IOException {
    if (!tookOver && Files.exists(tracker)) {
      Optional<Place> place = readPlace();
      if (place.isPresent() && !isOwn(place.get())) {
        skipTo(place.get());
      }
      positions.store(batch);
      policy.current().requireWritable(tracker);
      Files.deleteIfExists(tracker);
    }
    tookOver = true;
  }

  void handBack() {
    try {
      for (SpoolFile file : files.current()) {
        long offset = positions.stored(file.path()).map(SpoolPosition::getOffset).orElse(0L);
        if (offset > 0 && folder.stampOf(file) != null) {
          FlumeTracker.write(tracker, new Place(file.path(), offset), policy.current());
          return;
        }
      }
    } catch (IOException e) {
      LOG.info("{} is not written, so Flume would repeat a file: {}", tracker, Causes.of(e));
    }
  }

  private Optional<Place> readPlace() throws IOException {
    try {
      return FlumeTracker.read(tracker, policy.current());
    } catch (IOException e) {
      throw new IOException(
          "cannot tell how far Flume has read from %s: %s; delete it to read that file from its start"
              .formatted(PathText.of(tracker), Causes.of(e)),
          e);
    }
  }

  /** The stored position says the same, and also tells whether the file was replaced since. */
  private boolean isOwn(Place place) throws IOException {
    return positions
        .stored(place.file())
        .filter(own -> own.getOffset() == place.offset())
        .isPresent();
  }

  private void skipTo(Place place) throws IOException {
    for (Waiting waiting : folder.scan(Set.copyOf(positions.files()), troubles)) {
      SpoolFile file =
          waiting.path().equals(place.file()) ? files.open(waiting).orElse(null) : null;
      if (file != null) {
        file.skipTo(place.offset());
        positions.put(file);
      }
    }
  }
}
