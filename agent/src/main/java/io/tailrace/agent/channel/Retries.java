package io.tailrace.agent.channel;

import static io.tailrace.agent.channel.DeadLetterFolder.RETRY;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.journal.Followers;
import io.tailrace.agent.journal.Journal;
import io.tailrace.agent.storage.StateFolder;
import io.tailrace.proto.state.StoredDeadLetter;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Moves retried dead letters into a journal of the channel's own. From there they travel like any
 * events, as a new stream, exactly once.
 */
final class Retries implements AutoCloseable {
  /** In place of a source's id. */
  static final String SOURCE = "retries";

  private static final long LIMIT_BYTES = 256L << 20;
  private static final ByteString TAKEN = ByteString.copyFromUtf8("taken");

  private final DeadLetterFolder letters;
  private final StateFolder folder;
  private final ChannelSpec channel;
  private final Host host;
  private final Health health;
  private final Queue<String> waiting = new ArrayDeque<>();
  private @Nullable Journal journal;

  Retries(DeadLetterFolder letters, ChannelSpec channel, Host host, Health health)
      throws IOException {
    this.letters = letters;
    this.channel = channel;
    this.host = host;
    this.health = health;
    folder = channel.folder().child(SOURCE);
    if (!host.disk().list(folder.path()).isEmpty()) {
      open();
    }
  }

  /** Made when it is first needed. */
  Optional<Journal> journal() {
    return Optional.ofNullable(journal);
  }

  /** Takes the next letter that waits for a retry; returns whether there was one. */
  boolean poll() throws IOException {
    if (waiting.isEmpty()) {
      waiting.addAll(letters.ids(RETRY));
    }
    if (journal != null) {
      journal.maintain();
    }
    if (waiting.isEmpty()) {
      return false;
    }
    Journal target = journal == null ? open() : journal;
    if (!target.hasRoom()) {
      return false;
    }
    // The id stays in the progress until the file is gone, so no crash makes a letter count twice.
    String id = waiting.remove();
    if (!target.progress().containsKey(id)) {
      Optional<StoredDeadLetter> letter = letters.read(id + RETRY);
      if (letter.isEmpty()) {
        health.gap("a dead letter is damaged; see " + letters.files().setAside(id + RETRY));
        return true;
      }
      Batch batch = Batch.wrap(ByteBuffer.wrap(letter.get().getBatch().toByteArray()));
      target.append(batch, Map.of(id, TAKEN));
      target.sync();
    }
    letters.files().delete(id + RETRY);
    target.append(null, Map.of(id, ByteString.EMPTY));
    target.sync();
    return true;
  }

  @Override
  public void close() {
    journal().ifPresent(Journal::close);
  }

  private Journal open() throws IOException {
    Journal opened = new Journal(folder, host, health, () -> {}, () -> {});
    journal = opened;
    opened.configure(
        LIMIT_BYTES,
        new Followers(Map.of(channel.id(), channel.plan().getName()), Set.of(channel.id())));
    opened.open(List.of());
    return opened;
  }
}
