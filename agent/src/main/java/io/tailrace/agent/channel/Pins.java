package io.tailrace.agent.channel;

import com.google.common.base.Strings;
import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.storage.StateFolder;
import io.tailrace.proto.state.PinnedBatch;
import io.tailrace.proto.state.PinnedBatches;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Batches that may have reached a receiver which is now away. Any other would store them a second
 * time, so they wait here for that one, which can tell a repeat, while the cursor goes on.
 */
final class Pins {
  private static final String RELEASED = ".released";
  private static final int FILE_BYTES = 4 << 20;
  private static final Pattern FILE_NAME =
      Pattern.compile("(\\d{12})-([0-9a-f]+)-(\\d{1,18})\\.pinned");

  private record PinFile(long number, String receiver, long events) {
    String name() {
      String digits = Strings.padStart(Long.toString(number), 12, '0');
      return digits + "-" + receiver + "-" + events + ".pinned";
    }
  }

  private final StateFolder folder;
  private final Host host;
  private final Health health;
  private final List<PinFile> files = new ArrayList<>();
  private final Deque<Parcel> unsent = new ArrayDeque<>();
  private @Nullable PinFile sending;
  private boolean sent;

  Pins(StateFolder folder, Host host, Health health) throws IOException {
    this.host = host;
    this.folder = folder;
    this.health = health;
    for (String name : folder.recover()) {
      Matcher parts = FILE_NAME.matcher(name);
      if (parts.matches()) {
        files.add(
            new PinFile(
                Long.parseLong(parts.group(1)), parts.group(2), Long.parseLong(parts.group(3))));
      }
    }
  }

  boolean isEmpty() {
    return files.isEmpty();
  }

  boolean waitFor(String receiver) {
    return oldestFor(receiver).isPresent();
  }

  List<String> receivers() {
    return files.stream().map(PinFile::receiver).distinct().toList();
  }

  long events(Predicate<String> receivers) {
    return files.stream()
        .filter(file -> receivers.test(file.receiver()))
        .mapToLong(PinFile::events)
        .sum();
  }

  /** Moves a feed's cursor past the batches that are in doubt, once they are safe here. */
  void pin(Feed feed) throws IOException {
    InFlight taken = new InFlight();
    PinnedBatches.Builder content = PinnedBatches.newBuilder();
    long events = 0;
    long bytes = 0;
    Parcel parcel = feed.take(feed.lease().doubtEnd());
    while (parcel != null) {
      Delivery delivery = parcel.delivery();
      content
          .addBatchesBuilder()
          .setStream(delivery.stream())
          .setPosition(delivery.position())
          .setBatch(ByteString.copyFrom(delivery.batch().encoded()));
      events += delivery.batch().events();
      bytes += delivery.batch().encoded().remaining();
      taken.add(parcel);
      parcel = feed.take(feed.lease().doubtEnd());
      if (parcel == null || bytes >= FILE_BYTES) {
        long number = files.isEmpty() ? 0 : files.get(files.size() - 1).number() + 1;
        PinFile file = new PinFile(number, feed.lease().receiver(), events);
        folder.writeMessage(file.name(), content.build());
        files.add(file);
        taken.advance(events);
        content.clear();
        events = 0;
        bytes = 0;
      }
    }
  }

  /** The next batch for a receiver that is back. One file is on its way at a time. */
  @Nullable Parcel take(String receiver) throws IOException {
    if (sending != null && !sending.receiver().equals(receiver)) {
      // The turn has passed in the middle of another receiver's file.
      rewind();
      tidy();
    }
    Optional<PinFile> oldest = oldestFor(receiver);
    if (sending == null && oldest.isPresent()) {
      load(oldest.get());
    }
    return unsent.poll();
  }

  /** Deletes the file that was on its way, if the receiver now has all of it. */
  void tidy() throws IOException {
    if (sent && sending != null) {
      folder.delete(sending.name());
      files.remove(sending);
      sent = false;
      sending = null;
    }
  }

  void rewind() {
    unsent.clear();
    if (!sent) {
      sending = null;
    }
  }

  /** Frees the batches of receivers that are not connected. They are then {@link #released}. */
  void release(Predicate<String> receivers) throws IOException {
    for (PinFile file : List.copyOf(files)) {
      if (receivers.test(file.receiver())) {
        // Numbers are used again, and this name must never be.
        folder.rename(file.name(), file.name() + "." + host.randomId() + RELEASED);
        files.remove(file);
        if (file.equals(sending)) {
          sent = false;
          rewind();
        }
      }
    }
  }

  /** The names of the files whose batches may go to any sink. */
  List<String> released() throws IOException {
    return folder.list().stream().filter(name -> name.endsWith(RELEASED)).toList();
  }

  List<Batch> readReleased(String name) throws IOException {
    Matcher parts = FILE_NAME.matcher(name);
    List<Batch> batches = new ArrayList<>();
    for (PinnedBatch pinned : read(name, parts.lookingAt() ? Long.parseLong(parts.group(3)) : 0)) {
      batches.add(batchOf(pinned));
    }
    return batches;
  }

  StateFolder folder() {
    return folder;
  }

  /** A damaged file is set aside, and gives nothing. */
  private List<PinnedBatch> read(String name, long events) throws IOException {
    Optional<PinnedBatches> content = folder.readMessage(name, PinnedBatches.parser());
    if (content.isPresent()) {
      return content.get().getBatchesList();
    }
    health.add(Metric.EVENTS_LOST, events);
    health.gap(
        "%d pinned events are damaged, and may not have reached their receiver; see %s"
            .formatted(events, folder.setAside(name)));
    return List.of();
  }

  private static Batch batchOf(PinnedBatch pinned) throws IOException {
    return Batch.wrap(ByteBuffer.wrap(pinned.getBatch().toByteArray()));
  }

  private void load(PinFile file) throws IOException {
    List<PinnedBatch> batches = read(file.name(), file.events());
    if (batches.isEmpty()) {
      files.remove(file);
      return;
    }
    for (PinnedBatch pinned : batches) {
      Batch batch = batchOf(pinned);
      boolean last = unsent.size() == batches.size() - 1;
      int events = batch.events();
      unsent.add(
          new Parcel(
              new Delivery(batch, pinned.getStream(), pinned.getPosition()),
              safe -> sent = last && safe == events));
    }
    sending = file;
  }

  private Optional<PinFile> oldestFor(String receiver) {
    return files.stream().filter(file -> file.receiver().equals(receiver)).findFirst();
  }
}
