package io.tailrace.agent.channel;

import com.google.protobuf.ByteString;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.storage.StateFolder;
import io.tailrace.agent.storage.TwinFile;
import io.tailrace.proto.state.Checkpoint;
import java.io.IOException;
import java.util.Optional;

/** A channel's stored checkpoint. */
public final class CheckpointFile {
  private static final String NAME = "checkpoint";

  private final TwinFile file;
  private Checkpoint stored = Checkpoint.getDefaultInstance();

  CheckpointFile(StateFolder channelFolder, Health health) throws IOException {
    file = new TwinFile(channelFolder, NAME);
    try {
      stored = parse(file.load());
    } catch (TwinFile.DamagedException e) {
      // Holding the channel would save nothing: no one can say what it had delivered.
      file.setAside();
      health.gap(
          e.getMessage()
              + "; starting over with what the journals still hold, so events may be repeated");
    }
  }

  /** Reads a checkpoint from outside its channel; an empty one if it is unreadable. */
  public static Checkpoint peek(StateFolder channelFolder) throws IOException {
    return parse(new TwinFile(channelFolder, NAME).peek());
  }

  Checkpoint stored() {
    return stored;
  }

  void store(Checkpoint checkpoint) throws IOException {
    if (!checkpoint.equals(stored)) {
      file.store(checkpoint.toByteString());
      stored = checkpoint;
    }
  }

  private static Checkpoint parse(Optional<ByteString> message) throws IOException {
    return Checkpoint.parseFrom(message.orElse(ByteString.EMPTY));
  }
}
