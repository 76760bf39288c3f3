package io.tailrace.agent.sink.hdfs.format;

import io.tailrace.agent.batch.Events;
import io.tailrace.agent.batch.Run;
import java.io.IOException;
import java.util.List;

/** An encoder that frames each event, with something of its run. */
abstract class RecordEncoder implements Encoder {
  /** The events that follow belong to this run. */
  abstract void startRun(Run run) throws IOException;

  abstract void writeRecord(byte[] bytes, int offset, int length) throws IOException;

  @Override
  public final void write(Events events, int from, int to) throws IOException {
    List<Run> runs = events.runs();
    int event = from;
    for (int index = runOf(from, runs); event < to; index++) {
      Run run = runs.get(index);
      startRun(run);
      for (int end = Math.min(to, run.endEvent()); event < end; event++) {
        writeRecord(events.bytes(), events.offset(event), events.length(event));
      }
    }
  }

  private static int runOf(int event, List<Run> runs) {
    int low = 0;
    int high = runs.size() - 1;
    while (low < high) {
      int middle = (low + high) >>> 1;
      if (runs.get(middle).endEvent() <= event) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
