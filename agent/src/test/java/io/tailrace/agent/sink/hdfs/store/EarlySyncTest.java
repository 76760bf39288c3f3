package io.tailrace.agent.sink.hdfs.store;

import static io.tailrace.agent.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class EarlySyncTest {
  private final AtomicInteger forces = new AtomicInteger();

  @Test
  void littleOutputIsSyncedOnlyWhenAsked() throws IOException {
    EarlySync syncs = new EarlySync(forces::incrementAndGet);

    for (int round = 1; round <= 3; round++) {
      syncs.noteWritten(EarlySync.EVERY_BYTES - 1);
      syncs.sync();
      assertThat(forces).hasValue(round);
    }
  }

  @Test
  void writingGoesOnDuringAnEarlySyncAndIsSyncedAgain() throws IOException {
    Semaphore disk = new Semaphore(0);
    EarlySync syncs =
        new EarlySync(
            () -> {
              forces.incrementAndGet();
              disk.acquireUninterruptibly();
            });

    for (int write = 0; write < 5; write++) {
      syncs.noteWritten(EarlySync.EVERY_BYTES);
    }
    eventually(() -> assertThat(forces).hasValue(1));
    disk.release(10);
    syncs.sync();

    assertThat(forces).hasValue(2);
  }

  @Test
  void aFailureThatOnlyAnEarlySyncSawFailsEveryLaterSync() throws IOException {
    Thread writer = Thread.currentThread();
    EarlySync syncs =
        new EarlySync(
            () -> {
              if (!Thread.currentThread().equals(writer)) {
                // It fails only once the writer waits for it.
                eventually(() -> assertThat(writer.getState()).isEqualTo(Thread.State.WAITING));
                throw new IOException("Input/output error");
              }
            });
    syncs.noteWritten(EarlySync.EVERY_BYTES);

    assertThatThrownBy(() -> new Calls("file:///out").run(syncs::sync))
        .hasMessage("file:///out: Input/output error");
    assertThatThrownBy(() -> syncs.noteWritten(EarlySync.EVERY_BYTES))
        .hasRootCauseMessage("Input/output error");
    assertThatThrownBy(syncs::sync).hasRootCauseMessage("Input/output error");
  }
}
