package io.tailrace.agent.interceptor;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.gson.JsonObject;
import com.google.protobuf.ByteString;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.journal.Journal;
import io.tailrace.agent.storage.StateFolder;
import io.tailrace.topology.model.Metric;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps the events that could not be intercepted, as lines of JSON that nothing delivers. A file is
 * written before the journal's record, which names it, and is final once that is synced. So a crash
 * neither loses nor repeats one.
 */
final class Quarantine {
  private static final int VERSION = 1;
  private static final String PENDING = ".pending";
  private static final String FINAL = ".jsonl";
  private static final String NOTICE = "set aside";
  private static final int FILE_CHARS = 2 << 20;
  private static final int LONGEST_CAUSE = 300;
  private static final long CHECK_MILLIS = 10_000;

  /** In the progress, for a moment: the names of the files that the records stand for. */
  private static final String KEY = "\0set aside";

  private final StateFolder folder;
  private final Journal journal;
  private final Health health;
  private final Host host;
  private final List<String> batchFiles = new ArrayList<>();
  private final Map<String, Integer> counts = new HashMap<>();
  private StringBuilder lines = new StringBuilder();
  private int events;
  private long batchEvents;
  private String lastCause = "";
  private boolean unsettled = true;
  private long nextCheck = Long.MAX_VALUE;

  Quarantine(StateFolder folder, Journal journal, Health health, Host host) {
    this.folder = folder;
    this.journal = journal;
    this.health = health;
    this.host = host;
  }

  /** The source's own progress. */
  Map<String, ByteString> progress() {
    Map<String, ByteString> progress = journal.progress();
    if (progress.containsKey(KEY)) {
      progress = new HashMap<>(progress);
      progress.remove(KEY);
    }
    return progress;
  }

  /** Forgets what a batch that failed has left. */
  void startBatch() {
    batchFiles.clear();
    batchEvents = 0;
    clearLines();
  }

  void add(Event event, String cause) {
    lastCause = Ascii.truncate(cause, LONGEST_CAUSE, "");
    ByteString bodies = ByteString.copyFrom(event.body());
    int start = 0;
    for (int at = 0; event.count() > 1 && at < bodies.size(); at++) {
      if (bodies.byteAt(at) == '\n') {
        addLine(event, bodies.substring(start, at));
        start = at + 1;
      }
    }
    addLine(event, bodies.substring(start));
  }

  long batchEvents() {
    return batchEvents;
  }

  /** Writes the batch's last file, and returns the changes that its record must hold. */
  Map<String, ByteString> endBatch(Map<String, ByteString> changes) {
    write();
    if (batchFiles.isEmpty()) {
      return changes;
    }
    batchFiles.addAll(recorded());
    Map<String, ByteString> all = new HashMap<>(changes);
    all.put(KEY, ByteString.copyFromUtf8(String.join(" ", batchFiles)));
    return all;
  }

  /** Only while all is synced: keeps the files that the journal names, and deletes the others. */
  void settle() throws IOException {
    if (unsettled) {
      List<String> recorded = recorded();
      for (String name : folder.stemsOf(PENDING)) {
        if (recorded.contains(name)) {
          folder.rename(name + PENDING, name + FINAL);
          health.add(Metric.EVENTS_SET_ASIDE, counts.getOrDefault(name, 0));
        } else {
          folder.delete(name + PENDING);
        }
      }
      counts.clear();
      report();
      if (!recorded.isEmpty()) {
        if (!folder.stemsOf(FINAL).isEmpty()) {
          // A killed agent's rename may not be durable yet.
          folder.recover();
        }
        journal.append(List.of(), 0, 0, Map.of(KEY, ByteString.EMPTY));
        journal.sync();
      }
      unsettled = false;
    } else if (host.clock().tickMillis() >= nextCheck) {
      report();
    }
  }

  private void report() throws IOException {
    if (folder.stemsOf(FINAL).isEmpty()) {
      nextCheck = Long.MAX_VALUE;
      health.clear(NOTICE);
    } else {
      nextCheck = host.clock().tickMillis() + CHECK_MILLIS;
      health.notice(
          NOTICE,
          "events that could not be intercepted are set aside in "
              + folder.path()
              + (lastCause.isEmpty() ? "" : "; the last because " + lastCause));
    }
  }

  private void addLine(Event event, ByteString body) {
    JsonObject headers = new JsonObject();
    event.headers().forEach(headers::addProperty);
    JsonObject line = new JsonObject();
    line.addProperty("version", VERSION);
    line.addProperty("time", event.readMillis());
    line.addProperty("cause", lastCause);
    line.add("headers", headers);
    if (body.isValidUtf8()) {
      line.addProperty("body", body.toStringUtf8());
    } else {
      line.addProperty("base64", Base64.getEncoder().encodeToString(body.toByteArray()));
    }
    lines.append(line).append('\n');
    events++;
    batchEvents++;
    if (lines.length() >= FILE_CHARS) {
      write();
    }
  }

  private void write() {
    if (events == 0) {
      return;
    }
    String name = host.clock().epochMillis() + "-" + host.randomId();
    unsettled = true;
    try {
      folder.disk().createFolder(folder.path());
      folder.write(name + PENDING, ByteBuffer.wrap(lines.toString().getBytes(UTF_8)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    batchFiles.add(name);
    counts.put(name, events);
    clearLines();
  }

  private void clearLines() {
    if (events > 0) {
      lines = new StringBuilder();
      events = 0;
    }
  }

  private List<String> recorded() {
    ByteString names = journal.progress().get(KEY);
    return names == null ? List.of() : List.of(names.toStringUtf8().split(" "));
  }
}
