package io.tailrace.agent.sink.hdfs;

import io.tailrace.agent.batch.Events;
import io.tailrace.topology.component.HdfsSinkType;
import io.tailrace.topology.setting.Settings;

/** When a file is finished. As in Flume, a size counts bodies, and the event that reaches it. */
record RollPolicy(long intervalMillis, long idleMillis, long bodyBytes, long events) {
  static RollPolicy of(Settings settings) {
    return new RollPolicy(
        orNever(settings.get(HdfsSinkType.ROLL_INTERVAL).toMillis()),
        orNever(settings.get(HdfsSinkType.ROLL_IDLE).toMillis()),
        orNever(settings.get(HdfsSinkType.ROLL_SIZE)),
        orNever(settings.get(HdfsSinkType.ROLL_COUNT)));
  }

  static long bodyBytes(Events batch, int from, int to) {
    return (long) batch.offset(to) - batch.offset(from) - (to - from);
  }

  /** The end of those of the events {@code [from, to)} that a file with room still takes. */
  int endOfRoom(OpenFile file, Events batch, int from, int to) {
    long room = bodyBytes - file.bodyBytes();
    int low = from + 1;
    int high = from + (int) Math.min(to - from, events - file.events());
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (bodyBytes(batch, from, middle) >= room) {
        high = middle;
      } else {
        low = middle + 1;
      }
    }
    return high;
  }

  boolean isFull(OpenFile file) {
    return file.events() >= events || file.bodyBytes() >= bodyBytes;
  }

  /** How long until a timer finishes the file. */
  long millisLeft(OpenFile file, long now) {
    return Math.min(
        intervalMillis - (now - file.openedAt()), idleMillis - (now - file.writtenAt()));
  }

  private static long orNever(long limit) {
    return limit <= 0 ? Long.MAX_VALUE : limit;
  }
}
