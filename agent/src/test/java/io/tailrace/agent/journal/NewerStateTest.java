package io.tailrace.agent.journal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import io.tailrace.agent.storage.Checksums;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Folders;
import io.tailrace.agent.testing.Lines;
import io.tailrace.agent.testing.TestingAgent;
import io.tailrace.proto.state.JournalNote;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** State from a later version stops what needs it, says why, and stays as it is. */
class NewerStateTest {
  private static final int CHECKSUM_OFFSET = 4;
  private static final int VERSION_OFFSET = 8;
  private static final int LENGTH_OFFSET = 12;
  private static final int ENVELOPE_BYTES = 24;

  @AutoClose private final Fleet fleet = new Fleet();
  private final Map<Path, byte[]> written = new HashMap<>();
  private TestingAgent agent;

  @BeforeEach
  void runAndStop() throws Exception {
    Path log = fleet.file("app.log");
    List<String> lines = Lines.append(log, Lines.numbered("line", 10));
    agent = fleet.tailer(log);
    agent.sink("out").awaitOnce(lines);
    agent.stop();
    Lines.append(log, List.of("must wait"));
  }

  @AfterEach
  void isUntouched() {
    agent.stop();
    assertThat(written)
        .isNotEmpty()
        .allSatisfy((file, bytes) -> assertThat(file).hasBinaryContent(bytes));
  }

  @Test
  void aNewerManifestStopsTheStart() throws Exception {
    raiseVersion("manifest");

    assertThatIOException()
        .isThrownBy(agent::start)
        .withMessageContainingAll("has format 2", "newer Tailrace");
  }

  @Test
  void aNewerCheckpointHoldsItsChannel() throws Exception {
    raiseVersion("checkpoint");

    agent.start().awaitProblem("out", "has format 2", "newer Tailrace");
  }

  @Test
  void aNewerJournalHoldsItsSourceEvenIfDamageIsAccepted() throws Exception {
    Path segment = Collections.max(Folders.find(agent.stateDir(), ".segment"));
    long base = Segment.named(segment.getFileName().toString()).orElseThrow().base();
    JournalNote snapshot = JournalNote.newBuilder().setFormatVersion(2).setJournalId("id").build();
    ByteBuffer note = ByteBuffer.wrap(snapshot.toByteArray());
    write(segment, new JournalRecord(base, base, 0, 0, note, JournalRecord.NOTHING).head());
    Files.createFile(segment.resolveSibling(JournalRecovery.CONSENT_FILE));

    agent.start().awaitProblem("in", "has format 2", "newer Tailrace");
  }

  private void raiseVersion(String name) throws IOException {
    for (Path file : Folders.find(agent.stateDir(), name)) {
      ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(file)).putInt(VERSION_OFFSET, 2);
      int checked = ENVELOPE_BYTES + bytes.getInt(LENGTH_OFFSET) - VERSION_OFFSET;
      write(
          file, bytes.putInt(CHECKSUM_OFFSET, Checksums.of(bytes.slice(VERSION_OFFSET, checked))));
    }
  }

  private void write(Path file, ByteBuffer bytes) throws IOException {
    Files.write(file, bytes.array());
    written.put(file, bytes.array());
  }
}
