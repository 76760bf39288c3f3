package io.tailrace.agent.avro;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.avro.io.BinaryEncoder;
import org.apache.avro.io.EncoderFactory;

/** Encodes one message with Avro's encoder. */
public final class AvroOutput {
  /** Writes the message's values. */
  @FunctionalInterface
  public interface Writer {
    void write(BinaryEncoder out) throws IOException;
  }

  private AvroOutput() {}

  public static ByteBuffer encode(Writer writer) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    writer.write(EncoderFactory.get().directBinaryEncoder(bytes, null));
    return ByteBuffer.wrap(bytes.toByteArray());
  }
}
