package io.tailrace.agent.channel;

import io.tailrace.agent.storage.StateFolder;
import io.tailrace.proto.health.DeadLetter;
import io.tailrace.proto.state.StoredDeadLetter;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * One channel's dead letters on disk. A file's suffix is its state, so another process can list and
 * retry them while the agent runs.
 */
public final class DeadLetterFolder {
  /** Written, but not yet named in a checkpoint. */
  static final String PENDING = ".pending";

  static final String FINAL = ".letter";

  /** An operator asked for another try. */
  static final String RETRY = ".retry";

  /** Keeps an id from naming a file elsewhere. */
  private static final Pattern ID = Pattern.compile("[^/\\x00]+");

  private final StateFolder files;

  public DeadLetterFolder(StateFolder channelFolder) {
    files = channelFolder.child("dead-letters");
  }

  public List<DeadLetter> list() throws IOException {
    List<DeadLetter> letters = new ArrayList<>();
    for (String id : ids(FINAL)) {
      DeadLetter damaged = DeadLetter.newBuilder().setId(id).setCause("damaged file").build();
      letters.add(read(id + FINAL).map(StoredDeadLetter::getSummary).orElse(damaged));
    }
    return letters;
  }

  /** False if there is no such letter. It lists nothing, as it may be called for each of many. */
  public boolean retry(String id) throws IOException {
    if (!ID.matcher(id).matches()) {
      return false;
    }
    try {
      files.rename(id + FINAL, id + RETRY);
      return true;
    } catch (NoSuchFileException e) {
      return false;
    }
  }

  void retryAll() throws IOException {
    for (String id : ids(FINAL)) {
      retry(id);
    }
  }

  /** In all letters, also those that wait for a retry. */
  long countEvents() throws IOException {
    long events = 0;
    for (String suffix : List.of(FINAL, RETRY)) {
      for (String id : ids(suffix)) {
        events += read(id + suffix).map(letter -> letter.getSummary().getEvents()).orElse(0L);
      }
    }
    return events;
  }

  boolean isEmpty() throws IOException {
    // In the order in which a letter moves, so that none slips between the two looks.
    return ids(FINAL).isEmpty() && ids(RETRY).isEmpty();
  }

  StateFolder files() {
    return files;
  }

  List<String> ids(String suffix) throws IOException {
    return files.stemsOf(suffix);
  }

  /** Empty if the file is damaged, or has just gone. */
  Optional<StoredDeadLetter> read(String name) throws IOException {
    try {
      return files.readMessage(name, StoredDeadLetter.parser());
    } catch (NoSuchFileException e) {
      return Optional.empty();
    }
  }
}
