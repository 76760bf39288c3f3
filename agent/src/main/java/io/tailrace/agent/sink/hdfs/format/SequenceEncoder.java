package io.tailrace.agent.sink.hdfs.format;

import io.tailrace.agent.batch.Run;
import java.io.BufferedOutputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.io.BytesWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.SequenceFile;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.jspecify.annotations.Nullable;

/**
 * A sequence file as Flume writes it: the event's time as the key, and its body as the value.
 *
 * <p>Hadoop's writer would hold a compressor for each open file, and has no zstd in plain Java.
 *
 * <pre>
 * header:  SEQ 6 | key class | value class | compressed | in blocks | [codec] | metadata | marker
 * record:  length | key length | key | value           (now and then: -1 | marker)
 * block:   -1 | marker | records | key lengths | keys | value lengths | values
 *          (each of the last four: a size, then one compressed member)
 * </pre>
 */
final class SequenceEncoder extends RecordEncoder {
  private static final byte[] MAGIC = {'S', 'E', 'Q', 6};
  private static final int MARKER_ESCAPE = -1;

  private final DataOutputStream out;
  private final boolean textValues;
  private final @Nullable Codec codec;
  private final byte[] marker;
  private final Column keyLengths = new Column();
  private final Column keys = new Column();
  private final Column valueLengths = new Column();
  private final Column values = new Column();
  private final List<Column> columns = List.of(keyLengths, keys, valueLengths, values);
  private long key;
  private int blockRecords;
  private long blockBytes;

  private record Column(Buffer bytes, DataOutputStream data) {
    Column() {
      this(new Buffer());
    }

    Column(Buffer bytes) {
      this(bytes, new DataOutputStream(bytes));
    }
  }

  SequenceEncoder(OutputStream file, boolean textValues, @Nullable Codec codec, byte[] marker)
      throws IOException {
    this.out = new DataOutputStream(new BufferedOutputStream(file));
    this.textValues = textValues;
    this.codec = codec;
    this.marker = marker;
    out.write(MAGIC);
    Text.writeString(out, LongWritable.class.getName());
    Text.writeString(out, (textValues ? Text.class : BytesWritable.class).getName());
    out.writeBoolean(codec != null);
    out.writeBoolean(codec != null);
    if (codec != null) {
      Text.writeString(out, codec.hadoopClass());
    }
    new SequenceFile.Metadata().write(out);
    out.write(marker);
  }

  @Override
  void startRun(Run run) {
    key = EventTime.of(run);
  }

  @Override
  void writeRecord(byte[] bytes, int offset, int length) throws IOException {
    int valueLength = length + (textValues ? WritableUtils.getVIntSize(length) : Integer.BYTES);
    if (codec == null) {
      if (blockBytes >= SequenceFile.SYNC_INTERVAL) {
        writeMarker();
      }
      out.writeInt(Long.BYTES + valueLength);
      out.writeInt(Long.BYTES);
      out.writeLong(key);
      writeValue(out, bytes, offset, length);
    } else {
      if (blockBytes >= Buffer.BLOCK_BYTES) {
        writeBlock(codec);
      }
      WritableUtils.writeVInt(keyLengths.data(), Long.BYTES);
      keys.data().writeLong(key);
      WritableUtils.writeVInt(valueLengths.data(), valueLength);
      writeValue(values.data(), bytes, offset, length);
      blockRecords++;
    }
    blockBytes += Long.BYTES + valueLength;
  }

  @Override
  public void endBlock() throws IOException {
    if (codec != null && blockRecords > 0) {
      writeBlock(codec);
      columns.forEach(column -> column.bytes().shrink());
    }
    out.flush();
  }

  private void writeValue(DataOutputStream to, byte[] bytes, int offset, int length)
      throws IOException {
    if (textValues) {
      WritableUtils.writeVInt(to, length);
    } else {
      to.writeInt(length);
    }
    to.write(bytes, offset, length);
  }

  private void writeBlock(Codec with) throws IOException {
    writeMarker();
    WritableUtils.writeVInt(out, blockRecords);
    blockRecords = 0;
    for (Column column : columns) {
      Buffer member = new Buffer();
      column.bytes().compressTo(with, member);
      WritableUtils.writeVInt(out, member.size());
      member.writeTo(out);
    }
  }

  private void writeMarker() throws IOException {
    out.writeInt(MARKER_ESCAPE);
    out.write(marker);
    blockBytes = 0;
  }
}
