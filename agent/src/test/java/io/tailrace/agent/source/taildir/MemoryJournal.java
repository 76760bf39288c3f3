package io.tailrace.agent.source.taildir;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.Events;
import io.tailrace.agent.batch.MalformedBatchException;
import io.tailrace.agent.batch.Run;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.journal.JournalWriter;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A journal that can be full, and can fail and lose what was not synced. */
public final class MemoryJournal implements JournalWriter {
  final List<Event> events = new ArrayList<>();
  final List<Append> synced = new ArrayList<>();
  final Map<String, ByteString> progress = new HashMap<>();
  boolean full;
  int syncs;
  int mostRecords = Integer.MAX_VALUE;
  boolean rebuilds;

  private final Map<String, ByteString> syncedProgress = new HashMap<>();
  private final List<Append> unsynced = new ArrayList<>();
  private int callsUntilFailure = -1;
  private int survivors;

  record Append(Batch batch, Map<String, ByteString> changes) {}

  record Event(byte[] body, Map<String, String> headers) {
    String text() {
      return new String(body, UTF_8);
    }
  }

  /** Fails after so many appends and syncs. The first unsynced records may reach the disk. */
  public void failAfter(int calls, int survivingRecords) {
    callsUntilFailure = calls;
    survivors = survivingRecords;
  }

  public void setFull(boolean full) {
    this.full = full;
  }

  public List<String> lines() {
    return events.stream().map(Event::text).toList();
  }

  @Override
  public String id() {
    return "memory";
  }

  @Override
  public Map<String, ByteString> progress() {
    return Collections.unmodifiableMap(progress);
  }

  @Override
  public boolean hasRoom() {
    return !full && synced.size() + unsynced.size() < mostRecords;
  }

  @Override
  public boolean rebuildsBatches() {
    return rebuilds;
  }

  @Override
  public void append(Batch batch, Map<String, ByteString> changes) throws JournalException {
    if (full && batch != null) {
      throw new AssertionError("events were appended to a full journal");
    }
    failIfDue();
    unsynced.add(new Append(batch, Map.copyOf(changes)));
    apply(changes, progress);
  }

  @Override
  public void sync() throws JournalException {
    if (!unsynced.isEmpty()) {
      failIfDue();
      keep(unsynced.size());
      syncs++;
    }
  }

  private void failIfDue() throws JournalException {
    if (callsUntilFailure >= 0 && callsUntilFailure-- == 0) {
      keep(Math.min(survivors, unsynced.size()));
      progress.clear();
      progress.putAll(syncedProgress);
      throw new JournalException("cannot write the journal", new IOException("no space left"));
    }
  }

  private void keep(int records) {
    for (Append append : unsynced.subList(0, records)) {
      synced.add(append);
      apply(append.changes(), syncedProgress);
      if (append.batch() != null) {
        open(append.batch());
      }
    }
    unsynced.clear();
  }

  private void open(Batch batch) {
    try {
      Events opened = new Events().open(batch);
      for (Run run : opened.runs()) {
        for (int event = run.firstEvent(); event < run.endEvent(); event++) {
          int from = opened.offset(event);
          byte[] body = Arrays.copyOfRange(opened.bytes(), from, from + opened.length(event));
          events.add(new Event(body, run.headers()));
        }
      }
    } catch (MalformedBatchException e) {
      throw new AssertionError(e);
    }
  }

  private static void apply(Map<String, ByteString> changes, Map<String, ByteString> to) {
    changes.forEach((key, value) -> to.compute(key, (k, old) -> value.isEmpty() ? null : value));
  }
}
