package io.tailrace.agent.source.exec;

import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.batch.LineFeeds;
import io.tailrace.agent.batch.Utf8;
import io.tailrace.agent.source.Source;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Cuts a command's output into events at each LF, CR or CRLF, as Flume does. */
final class LineCutter {
  private final BatchBuilder batch;
  private final Runnable onSplit;
  private byte[] line = new byte[0];
  private int length;
  private boolean afterReturn;

  LineCutter(BatchBuilder batch, Runnable onSplit) {
    this.batch = batch;
    this.onSplit = onSplit;
  }

  void cut(ByteBuffer chunk) {
    byte[] bytes = chunk.array();
    int start = chunk.arrayOffset() + chunk.position();
    int end = start + chunk.remaining();
    while (start < end) {
      // No line within such a window is too long.
      int stop = Math.min(end, start + Source.MAX_LINE_BYTES);
      cutWindow(bytes, start, stop);
      start = stop;
    }
  }

  /** A last line needs no line feed. */
  void end() {
    if (length > 0) {
      endLine();
    }
  }

  private void cutWindow(byte[] bytes, int start, int end) {
    int first = LineFeeds.next(bytes, start, end) + 1;
    int last = LineFeeds.last(bytes, start, end) + 1;
    int whole = first < last ? LineFeeds.countIfNoReturns(bytes, first, last) : -1;
    if (whole < 0) {
      cutEach(bytes, start, end);
    } else {
      cutEach(bytes, start, first);
      batch.addLines(bytes, first, last - first, whole);
      cutEach(bytes, last, end);
    }
  }

  private void cutEach(byte[] bytes, int start, int end) {
    int from = start;
    for (int at = start; at < end; at++) {
      byte next = bytes[at];
      if (next == '\r' || next == '\n') {
        if (next == '\r' || !afterReturn) {
          keep(bytes, from, at);
          endLine();
        }
        from = at + 1;
      }
      afterReturn = next == '\r';
    }
    keep(bytes, from, end);
  }

  private void keep(byte[] bytes, int from, int to) {
    int total = length + to - from;
    if (total > line.length) {
      line = Arrays.copyOf(line, total + total / 4);
    }
    System.arraycopy(bytes, from, line, length, to - from);
    length = total;
    while (length > Source.MAX_LINE_BYTES) {
      split();
    }
  }

  /** Passes on the start of a line that is too long, in whole UTF-8 characters. */
  private void split() {
    int end = Utf8.characterStart(line, 0, Source.MAX_LINE_BYTES);
    batch.add(line, 0, end);
    length -= end;
    System.arraycopy(line, end, line, 0, length);
    onSplit.run();
  }

  private void endLine() {
    batch.add(line, 0, length);
    length = 0;
  }
}
