package io.tailrace.agent.sink.hdfs.store;

import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.StreamCapabilities;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream;
import org.apache.hadoop.hdfs.client.HdfsDataOutputStream.SyncFlag;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An open file of a {@link HadoopStore}. */
final class HadoopOutput implements Store.Output {
  private static final Logger LOG = LoggerFactory.getLogger(HadoopOutput.class);

  private final FSDataOutputStream stream;
  private final int wantedReplicas;
  private final Calls calls;
  private final Consumer<HadoopOutput> onClosed;

  HadoopOutput(
      FSDataOutputStream stream, int wantedReplicas, Calls calls, Consumer<HadoopOutput> onClosed) {
    this.stream = stream;
    this.wantedReplicas = wantedReplicas;
    this.calls = calls;
    this.onClosed = onClosed;
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      stream.write(bytes, offset, length);
    } catch (IOException e) {
      throw calls.explain(e);
    }
  }

  @Override
  public void flush() throws IOException {
    calls.run(stream::hflush);
  }

  @Override
  public void sync() throws IOException {
    if (stream instanceof HdfsDataOutputStream hdfs) {
      // Only the NameNode knows if the file was deleted or its lease taken.
      calls.run(() -> hdfs.hsync(EnumSet.of(SyncFlag.UPDATE_LENGTH)));
    } else {
      calls.run(stream::hsync);
    }
  }

  @Override
  public void close() throws IOException {
    // HDFS syncs each block as it ends, having been asked to at the create.
    if (!(stream instanceof HdfsDataOutputStream)
        && stream.hasCapability(StreamCapabilities.HSYNC)) {
      sync();
    }
    calls.run(stream::close);
    onClosed.accept(this);
  }

  @Override
  public Optional<String> tooFewReplicas() throws IOException {
    if (stream instanceof HdfsDataOutputStream hdfs) {
      int replicas = calls.get(hdfs::getCurrentBlockReplication);
      if (replicas < wantedReplicas) {
        return Optional.of(replicas + " of " + wantedReplicas);
      }
    }
    return Optional.empty();
  }

  void abandon() {
    try {
      if (stream.hasCapability(StreamCapabilities.ABORTABLE_STREAM)) {
        stream.abort();
      } else {
        stream.close();
      }
    } catch (IOException | RuntimeException e) {
      LOG.debug("Cannot close an abandoned file", e);
    }
  }
}
