package io.tailrace.agent.sink.hdfs.format;

import io.tailrace.agent.batch.Run;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import org.apache.avro.Schema;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** An Avro container file with the records of Flume's {@code avro_event} serializer. */
final class AvroEncoder extends RecordEncoder {
  private static final Schema EVENT =
      SchemaBuilder.record("Event")
          .fields()
          .name("headers")
          .type(Schema.createMap(Schema.create(Schema.Type.STRING)))
          .noDefault()
          .requiredBytes("body")
          .endRecord();

  private final GenericRecord event = new GenericData.Record(EVENT);
  private final DataFileWriter<GenericRecord> writer;

  AvroEncoder(OutputStream out, String codec, byte[] marker) throws IOException {
    writer = new DataFileWriter<>(new GenericDatumWriter<>(EVENT));
    writer.setCodec(CodecFactory.fromString(codec)).create(EVENT, out, marker);
  }

  @Override
  void startRun(Run run) {
    event.put("headers", run.headers());
  }

  @Override
  void writeRecord(byte[] bytes, int offset, int length) throws IOException {
    event.put("body", ByteBuffer.wrap(bytes, offset, length));
    writer.append(event);
    // An idle file must not keep the batch's buffer alive.
    event.put("body", null);
  }

  @Override
  public void endBlock() throws IOException {
    writer.flush();
  }

  @Override
  public void end() throws IOException {
    writer.close();
  }
}
