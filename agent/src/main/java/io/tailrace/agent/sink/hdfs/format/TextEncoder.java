package io.tailrace.agent.sink.hdfs.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tailrace.agent.batch.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;

/** Text with the headers before each body, or with no line feed after it, or both. */
final class TextEncoder extends RecordEncoder {
  private final OutputStream out;
  private final boolean withHeaders;
  private final int lineFeeds;
  private byte[] lead = new byte[0];

  TextEncoder(OutputStream out, boolean withHeaders, boolean appendNewline) {
    this.out = out;
    this.withHeaders = withHeaders;
    this.lineFeeds = appendNewline ? 1 : 0;
  }

  @Override
  void startRun(Run run) {
    if (withHeaders) {
      // Flume prints a HashMap that grew one header at a time, so this gives its order.
      Map<String, String> headers = new HashMap<>();
      run.headers().forEach(headers::put);
      lead = (headers + " ").getBytes(UTF_8);
    }
  }

  @Override
  void writeRecord(byte[] bytes, int offset, int length) throws IOException {
    out.write(lead);
    out.write(bytes, offset, length + lineFeeds);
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
