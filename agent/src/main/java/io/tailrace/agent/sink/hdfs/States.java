package io.tailrace.agent.sink.hdfs;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import io.tailrace.proto.hdfs.HdfsFile;
import io.tailrace.proto.hdfs.HdfsState;
import java.io.IOException;
import java.util.List;

/** Writes and reads what the sink stores with its channel's cursor. */
final class States {
  private static final int VERSION = 1;

  private States() {}

  static ByteString of(String root, List<HdfsFile> files) {
    if (files.isEmpty()) {
      return ByteString.EMPTY;
    }
    return HdfsState.newBuilder()
        .setVersion(VERSION)
        .setRoot(root)
        .addAllFiles(files)
        .build()
        .toByteString();
  }

  static HdfsState parse(ByteString bytes) throws IOException {
    HdfsState state;
    try {
      state = HdfsState.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IOException("the stored list of unfinished files is damaged", e);
    }
    if (state.getVersion() != VERSION) {
      throw new IOException(
          "the stored list of unfinished files has format %d, and this agent reads only %d"
              .formatted(state.getVersion(), VERSION));
    }
    return state;
  }
}
