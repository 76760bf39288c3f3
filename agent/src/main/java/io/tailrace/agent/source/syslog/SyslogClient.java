package io.tailrace.agent.source.syslog;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.tailrace.agent.batch.LineFeeds;
import io.tailrace.agent.batch.Utf8;
import io.tailrace.agent.source.Arrivals;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.tcp.Client;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Map;

/**
 * Cuts one connection's bytes into messages, by both framings of RFC 6587: a message that begins
 * with a length, a space and a priority has that length, and any other ends at a line feed.
 */
final class SyslogClient implements Client {
  private static final int MOST_COUNT_DIGITS = 9;
  private static final int MOST_PRIORITY_DIGITS = 3;
  private static final byte[] NOTHING = new byte[0];

  private enum Framing {
    UNKNOWN,
    LINE,
    COUNTED
  }

  private final SyslogMessages messages;
  private final Map<String, String> headers;
  private final Arrivals arrivals;

  // The bytes [start, end) are not yet passed on, and [start, searched) hold no line feed.
  private byte[] bytes = NOTHING;
  private int start;
  private int searched;
  private int end;
  private Framing framing = Framing.UNKNOWN;
  private int counted;

  SyslogClient(SyslogMessages messages, Map<String, String> headers, Arrivals arrivals) {
    this.messages = messages;
    this.headers = headers;
    this.arrivals = arrivals;
  }

  @Override
  public void read(ByteBuffer chunk) {
    int length = chunk.remaining();
    if (end + length > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.max(end + length, end + end / 2));
    }
    chunk.get(bytes, end, length);
    end += length;
    boolean cut = true;
    while (cut && start < end) {
      cut = cutOne();
    }
    compact();
  }

  /** A last line needs no line feed. */
  @Override
  public void end() {
    pass(end, framing == Framing.COUNTED);
    compact();
  }

  @Override
  public int unfinishedBytes() {
    return end - start;
  }

  /** Keeps the last character, which may be unfinished. */
  @Override
  public void shed() {
    split(end - 1);
    compact();
  }

  private boolean cutOne() {
    if (framing == Framing.UNKNOWN && !findFraming()) {
      return false;
    }
    int messageEnd;
    if (framing == Framing.LINE) {
      int lineFeed = LineFeeds.next(bytes, Math.max(start, searched), end);
      searched = lineFeed < 0 ? end : lineFeed;
      messageEnd = lineFeed < 0 ? -1 : lineFeed + 1;
    } else {
      messageEnd = counted <= end - start ? start + counted : -1;
    }
    int bodyEnd = messageEnd > start && bytes[messageEnd - 1] == '\n' ? messageEnd - 1 : messageEnd;
    if ((messageEnd < 0 ? end : bodyEnd) - start > Source.MAX_LINE_BYTES) {
      split(start + Source.MAX_LINE_BYTES);
    } else if (messageEnd >= 0) {
      pass(bodyEnd, false);
      start = messageEnd;
      framing = Framing.UNKNOWN;
    } else {
      return false;
    }
    return true;
  }

  /** False if more bytes must come to tell. */
  private boolean findFraming() {
    int space = afterDigits(start, MOST_COUNT_DIGITS);
    int bracket = afterDigits(space + 2, MOST_PRIORITY_DIGITS);
    boolean mayBeCounted =
        space > start
            && bytes[start] != '0'
            && mayBe(space, ' ')
            && mayBe(space + 1, '<')
            && mayBe(bracket, '>');
    if (!mayBeCounted) {
      framing = Framing.LINE;
    } else if (bracket < end) {
      framing = Framing.COUNTED;
      counted = Integer.parseInt(new String(bytes, start, space - start, US_ASCII));
      start = space + 1;
    }
    return framing != Framing.UNKNOWN;
  }

  private int afterDigits(int from, int most) {
    int at = from;
    while (at < Math.min(end, from + most) && bytes[at] >= '0' && bytes[at] <= '9') {
      at++;
    }
    return at;
  }

  private boolean mayBe(int at, char expected) {
    return at >= end || bytes[at] == expected;
  }

  /** Passes on all before the UTF-8 character that holds the byte at {@code limit}. */
  private void split(int limit) {
    int at = Utf8.characterStart(bytes, start, limit);
    arrivals.noteSplit();
    counted -= at - start;
    pass(at, true);
  }

  private void pass(int to, boolean incomplete) {
    if (to > start) {
      messages.add(bytes, start, to, incomplete, headers, arrivals);
    }
    start = to;
  }

  /** An idle client keeps no more than its unfinished message. */
  private void compact() {
    if (start > 0) {
      bytes = start == end ? NOTHING : Arrays.copyOfRange(bytes, start, end);
      searched = Math.max(0, searched - start);
      end -= start;
      start = 0;
    }
  }
}
