package io.tailrace.agent.avro;

import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.batch.Events;
import io.tailrace.agent.batch.Run;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.io.BinaryEncoder;

/** Converts between batches and Flume's events: a map of headers, then a body. One thread. */
public final class FlumeEvents {
  private static final int MAX_BODY_BYTES = 32 << 20;
  private static final int MAX_HEADER_BYTES = 1 << 20;

  private final BatchBuilder builder = new BatchBuilder();
  private ByteBuffer lastHeaders = ByteBuffer.allocate(0);

  /** Writes the events {@code [from, to)} as an array. */
  public static void writeArray(BinaryEncoder out, Events events, int from, int to)
      throws IOException {
    out.setItemCount(to - from);
    for (Run run : events.runs()) {
      int first = Math.max(from, run.firstEvent());
      int end = Math.min(to, run.endEvent());
      if (first < end) {
        ByteBuffer headers = AvroOutput.encode(encoder -> writeHeaders(encoder, run.headers()));
        for (int event = first; event < end; event++) {
          out.writeFixed(headers);
          out.writeBytes(events.bytes(), events.offset(event), events.length(event));
        }
      }
    }
    out.writeArrayEnd();
  }

  List<Batch> readOne(AvroInput in, long nowMillis) throws IOException {
    List<Batch> batches = start();
    readEvent(in, nowMillis, batches);
    return finish(batches);
  }

  List<Batch> readArray(AvroInput in, long nowMillis) throws IOException {
    List<Batch> batches = start();
    in.readEach(() -> readEvent(in, nowMillis, batches));
    return finish(batches);
  }

  private List<Batch> start() {
    builder.clear();
    lastHeaders = ByteBuffer.allocate(0);
    return new ArrayList<>();
  }

  private List<Batch> finish(List<Batch> batches) {
    lastHeaders = ByteBuffer.allocate(0);
    if (!builder.isEmpty()) {
      batches.add(builder.build());
    }
    return batches;
  }

  private void readEvent(AvroInput in, long nowMillis, List<Batch> batches) throws IOException {
    int start = in.position();
    in.skipMap();
    ByteBuffer headers = in.since(start);
    ByteBuffer body = in.readBytes();
    if (headers.remaining() > MAX_HEADER_BYTES || body.remaining() > MAX_BODY_BYTES) {
      throw new ProtocolException("an event is over the limit of 32 MiB, or its headers of 1 MiB");
    }
    // Neighbours mostly have the same headers, and then need no strings and no map.
    if (!headers.equals(lastHeaders)) {
      builder.startRun(nowMillis, readHeaders(new AvroInput(headers)));
      lastHeaders = headers;
    }
    builder.add(body.array(), body.arrayOffset(), body.remaining());
    if (builder.isFull()) {
      batches.add(builder.build());
    }
  }

  private static Map<String, String> readHeaders(AvroInput in) throws IOException {
    Map<String, String> headers = new LinkedHashMap<>();
    in.readEach(() -> headers.put(in.readString(), in.readString()));
    return headers;
  }

  private static void writeHeaders(BinaryEncoder out, Map<String, String> headers)
      throws IOException {
    out.setItemCount(headers.size());
    for (Map.Entry<String, String> header : headers.entrySet()) {
      out.writeString(header.getKey());
      out.writeString(header.getValue());
    }
    out.writeMapEnd();
  }
}
