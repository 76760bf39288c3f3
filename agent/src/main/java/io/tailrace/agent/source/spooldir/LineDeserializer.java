package io.tailrace.agent.source.spooldir;

import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.batch.LineFeeds;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.taildir.text.Encoding;
import io.tailrace.topology.component.SpoolDirSourceType;
import io.tailrace.topology.component.SpoolDirSourceType.Undecodable;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;

/** A line is an event. Lines that need no converting are copied in bulk. */
final class LineDeserializer implements Deserializer {
  /** Room for the longest line, and its end in the widest encoding. */
  private final byte[] bytes = new byte[Source.MAX_LINE_BYTES + 8];

  private final Health health;
  private final Charset charset;
  private final Charset output;
  private final Undecodable undecodable;
  private final boolean keepReturn;
  private final Map<Charset, Encoding> encodings = new HashMap<>();

  LineDeserializer(Settings settings, Health health) {
    this.health = health;
    charset = settings.get(SpoolDirSourceType.ENCODING);
    output = settings.get(SpoolDirSourceType.OUTPUT_ENCODING);
    undecodable = settings.get(SpoolDirSourceType.UNDECODABLE);
    keepReturn = settings.get(SpoolDirSourceType.KEEP_RETURN);
  }

  @Override
  public boolean read(Input input, Bookmark bookmark, BatchBuilder batch) throws IOException {
    String marked = Encoding.markedIn(input.content());
    Encoding encoding =
        encodings.computeIfAbsent(
            marked.isEmpty() ? charset : Charset.forName(marked), this::encodingOf);
    long origin = Math.max(bookmark.offset, Encoding.markBytes(marked));
    int length =
        input
            .content()
            .read(
                origin, bytes, 0, (int) Math.max(0, Math.min(bytes.length, input.size() - origin)));
    boolean last = origin + length >= input.size();
    batch.startRun(input.timeMillis(), input.headers());
    if (length == 0 && last && bookmark.offset == 0) {
      batch.add(bytes, 0, 0);
    }
    int at = addInBulk(encoding, length, batch);
    while (at < length && (at == 0 || !batch.isFull())) {
      int next = addLine(encoding, at, length, last, batch);
      if (next == at) {
        break;
      }
      at = next;
    }
    bookmark.offset = origin + at;
    return bookmark.offset >= input.size();
  }

  private Encoding encodingOf(Charset from) {
    boolean unchanged =
        from.equals(output) && undecodable == Undecodable.KEEP && "\n".getBytes(from).length == 1;
    return new Encoding(unchanged ? null : from, undecodable == Undecodable.IGNORE ? "" : "\uFFFD");
  }

  private int addInBulk(Encoding encoding, int length, BatchBuilder batch) {
    int reach = Math.min(length, Math.min(Source.MAX_LINE_BYTES, batch.targetBytes()));
    int end = encoding.isUnchanged() ? LineFeeds.last(bytes, 0, reach) + 1 : 0;
    int lines = LineFeeds.countIfNoReturns(bytes, 0, end);
    if (lines <= 0) {
      return 0;
    }
    batch.addLines(bytes, 0, end, lines);
    return end;
  }

  /** Returns where the next line begins, which is {@code start} if more must be read first. */
  private int addLine(Encoding encoding, int start, int length, boolean last, BatchBuilder batch) {
    int lineFeed = encoding.nextLineFeed(bytes, start, length);
    if (lineFeed >= 0 || last) {
      int end = lineFeed >= 0 ? lineFeed : length;
      add(encoding, start, keepReturn ? end : encoding.withoutReturn(bytes, start, end), batch);
      return lineFeed >= 0 ? lineFeed + encoding.unitBytes() : length;
    }
    if (start > 0 || length < bytes.length) {
      return start;
    }
    int end = encoding.characterEnd(bytes, 0, Source.MAX_LINE_BYTES);
    add(encoding, 0, end, batch);
    health.add(Metric.EVENTS_SPLIT, 1);
    health.notice("split", "a line of over 1 MiB was split into several events");
    return end;
  }

  private void add(Encoding encoding, int from, int to, BatchBuilder batch) {
    if (encoding.isUnchanged()) {
      batch.add(bytes, from, to - from);
    } else {
      byte[] body = encoding.text(bytes, from, to, this::countUndecodable).getBytes(output);
      batch.add(body, 0, body.length);
    }
  }

  private void countUndecodable(int count) {
    health.add(Metric.BYTES_UNDECODABLE, count);
    health.notice("charset", "some bytes do not fit the charset");
  }
}
