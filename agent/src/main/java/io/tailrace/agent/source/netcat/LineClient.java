package io.tailrace.agent.source.netcat;

import io.tailrace.agent.batch.LineFeeds;
import io.tailrace.agent.batch.Utf8;
import io.tailrace.agent.net.Connection;
import io.tailrace.agent.source.Arrivals;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.Transcoder;
import io.tailrace.agent.source.tcp.Client;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;

/** One client of a netcat source: its unfinished line, and the replies that it is owed. */
final class LineClient implements Client {

  private static final int REPLIES_AT_ONCE = 4_096;
  private static final String OK = "OK\n";
  private static final byte[] REPLIES = OK.repeat(REPLIES_AT_ONCE).getBytes(StandardCharsets.UTF_8);

  private final Connection connection;
  private final Arrivals arrivals;
  private final boolean acknowledge;
  private final Optional<Transcoder> transcoder;
  private ByteArrayOutputStream unfinished = new ByteArrayOutputStream();
  private long owed;

  LineClient(
      Connection connection,
      Arrivals arrivals,
      Optional<Transcoder> transcoder,
      boolean acknowledge) {
    this.arrivals = arrivals;
    this.acknowledge = acknowledge;
    this.transcoder = transcoder;
    this.connection = connection;
  }

  @Override
  public void read(ByteBuffer chunk) {
    cut(transcoder.map(text -> text.convert(chunk, false)).orElse(chunk));
  }

  /** A last line needs no line feed. */
  @Override
  public void end() {
    transcoder.ifPresent(text -> cut(text.convert(ByteBuffer.allocate(0), true)));
    if (unfinished.size() > 0) {
      passUnfinished();
    }
  }

  /**
   * Sends the replies that the client has room for. The rest are only a number, so a client that
   * never reads costs nothing and is never held up. Returns whether none are left.
   */
  @Override
  public boolean reply() {
    if (!acknowledge) {
      return true;
    }
    while (owed > 0 && connection.isWritable()) {
      int count = (int) Math.min(owed, REPLIES_AT_ONCE);
      connection.send(0, ByteBuffer.wrap(REPLIES, 0, count * OK.length()));
      owed -= count;
    }
    return owed == 0;
  }

  private void cut(ByteBuffer chunk) {
    byte[] bytes = chunk.array();
    int start = chunk.arrayOffset() + chunk.position();
    int end = start + chunk.remaining();
    while (start < end) {
      int lineFeed = LineFeeds.next(bytes, start, end);
      int length = (lineFeed < 0 ? end : lineFeed) - start;
      int room = Source.MAX_LINE_BYTES - unfinished.size();
      if (length > room) {
        unfinished.write(bytes, start, room + 1);
        shed();
        start += room + 1;
      } else if (lineFeed >= 0 && unfinished.size() == 0) {
        arrivals.add(Map.of(), bytes, start, length);
        owed++;
        start = lineFeed + 1;
      } else {
        unfinished.write(bytes, start, length);
        start += length + 1;
        if (lineFeed >= 0) {
          passUnfinished();
        }
      }
    }
  }

  @Override
  public int unfinishedBytes() {
    return unfinished.size();
  }

  /** Passes on a long unfinished line, but for its last UTF-8 character. */
  @Override
  public void shed() {
    byte[] line = unfinished.toByteArray();
    int end = Utf8.characterStart(line, 0, line.length - 1);
    arrivals.add(Map.of(), line, 0, end);
    arrivals.noteSplit();
    unfinished = new ByteArrayOutputStream();
    unfinished.write(line, end, line.length - end);
  }

  private void passUnfinished() {
    arrivals.add(Map.of(), unfinished.toByteArray(), 0, unfinished.size());
    unfinished = new ByteArrayOutputStream();
    owed++;
  }
}
