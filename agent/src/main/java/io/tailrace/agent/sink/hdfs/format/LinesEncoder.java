package io.tailrace.agent.sink.hdfs.format;

import io.tailrace.agent.batch.Events;
import java.io.IOException;
import java.io.OutputStream;

/** Plain text. A batch holds it ready, so there is no work for each event. */
final class LinesEncoder implements Encoder {
  private final OutputStream out;

  LinesEncoder(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(Events events, int from, int to) throws IOException {
    out.write(events.bytes(), events.offset(from), events.offset(to) - events.offset(from));
  }

  @Override
  public void endBlock() throws IOException {
    out.flush();
  }

  @Override
  public void end() throws IOException {
    out.close();
  }
}
