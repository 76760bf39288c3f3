package io.tailrace.agent.sink.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.airlift.compress.zstd.ZstdCodec;
import io.tailrace.topology.component.HdfsCodec;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericRecord;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.compress.CompressionCodec;
import org.apache.hadoop.io.compress.CompressionCodecFactory;

/** Reads the bodies in files with Hadoop's, Avro's and the JDK's own readers. */
final class Readers {
  /** Hadoop reads zstd only with its native library, so another project's codec stands in. */
  private static final Configuration CONF =
      new Configuration() {
        @Override
        public Class<?> getClassByName(String name) throws ClassNotFoundException {
          return name.equals(HdfsCodec.ZSTD.hadoopClass())
              ? ZstdCodec.class
              : super.getClassByName(name);
        }
      };

  interface Reader {
    List<String> read(Folder folder, String name) throws IOException;
  }

  private Readers() {}

  static List<String> all(Folder folder, Reader reader) throws IOException {
    List<String> bodies = new ArrayList<>();
    for (String name : folder.finished()) {
      List<String> inFile = reader.read(folder, name);
      assertThat(inFile).as(name).isNotEmpty();
      bodies.addAll(inFile);
    }
    return bodies;
  }

  static List<String> gzip(Folder folder, String name) throws IOException {
    return lines(new GZIPInputStream(new ByteArrayInputStream(folder.bytes(name))));
  }

  /** The name's extension picks the codec, as in a job. */
  static List<String> text(Folder folder, String name) throws IOException {
    CompressionCodec codec =
        name.endsWith(".zst")
            ? new ZstdCodec()
            : new CompressionCodecFactory(CONF).getCodec(folder.path(name));
    InputStream in = folder.files().open(folder.path(name));
    return lines(codec == null ? in : codec.createInputStream(in));
  }

  static SequenceFile.Reader openSequence(Folder folder, String name) throws IOException {
    return new SequenceFile.Reader(
        CONF, SequenceFile.Reader.file(folder.files().makeQualified(folder.path(name))));
  }

  static List<String> sequence(Folder folder, String name) throws IOException {
    List<String> bodies = new ArrayList<>();
    try (SequenceFile.Reader reader = openSequence(folder, name)) {
      Text text = new Text();
      BytesWritable bytes = new BytesWritable();
      boolean isText = reader.getValueClass() == Text.class;
      while (reader.next(new LongWritable(), isText ? text : bytes)) {
        bodies.add(isText ? text.toString() : new String(bytes.copyBytes(), UTF_8));
      }
    }
    return bodies;
  }

  static List<GenericRecord> avroRecords(Folder folder, String name) throws IOException {
    List<GenericRecord> records = new ArrayList<>();
    try (DataFileStream<GenericRecord> in =
        new DataFileStream<>(folder.files().open(folder.path(name)), new GenericDatumReader<>())) {
      in.forEach(records::add);
    }
    return records;
  }

  static List<String> avro(Folder folder, String name) throws IOException {
    return avroRecords(folder, name).stream()
        .map(event -> UTF_8.decode((ByteBuffer) event.get("body")).toString())
        .toList();
  }

  static List<String> lines(InputStream in) throws IOException {
    try (in) {
      return new String(in.readAllBytes(), UTF_8).lines().toList();
    }
  }
}
