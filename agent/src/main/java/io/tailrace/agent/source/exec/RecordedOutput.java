package io.tailrace.agent.source.exec;

import com.google.protobuf.ByteString;
import io.tailrace.agent.source.SourceContext;
import java.io.IOException;
import java.nio.ByteBuffer;

/** Does with bytes what an exec source does with its command's output, and runs no command. */
public final class RecordedOutput {
  private RecordedOutput() {}

  public static void store(ByteString output, SourceContext context) throws IOException {
    Collector collector = new Collector(context);
    for (int from = 0; from < output.size(); from += Pipe.READ_BYTES) {
      ByteString piece = output.substring(from, Math.min(output.size(), from + Pipe.READ_BYTES));
      collector.add(ByteBuffer.wrap(piece.toByteArray()));
    }
    collector.end();
    collector.store();
  }
}
