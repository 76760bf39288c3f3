package io.tailrace.agent.sink.hdfs.store;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Syncs a local file on another thread while more is written to it. Otherwise the disk would idle
 * between checkpoints, and the processors during each.
 */
final class EarlySync {
  static final int EVERY_BYTES = 4 << 20;

  private static final int MOST_THREADS = 8;

  /** It has no queue, so that a disk that hangs holds up no file on another. */
  private static final ExecutorService THREADS =
      new ThreadPoolExecutor(
          0,
          MOST_THREADS,
          1,
          TimeUnit.MINUTES,
          new SynchronousQueue<>(),
          new ThreadFactoryBuilder().setNameFormat("early sync").setDaemon(true).build());

  private final Calls.Action force;
  private Future<?> last = Futures.immediateVoidFuture();
  private long unsyncedBytes;

  EarlySync(Calls.Action force) {
    this.force = force;
  }

  void noteWritten(int bytes) throws IOException {
    unsyncedBytes += bytes;
    if (unsyncedBytes >= EVERY_BYTES && last.isDone()) {
      requireNoFailure();
      startIfAThreadIsFree();
    }
  }

  /** Returns once all that was written is on the disk. */
  void sync() throws IOException {
    requireNoFailure();
    force.run();
    unsyncedBytes = 0;
  }

  private void startIfAThreadIsFree() {
    unsyncedBytes = 0;
    try {
      last =
          THREADS.submit(
              () -> {
                force.run();
                return true;
              });
    } catch (RejectedExecutionException allBusy) {
      // The disks have work enough, and the next sync takes these bytes too.
    }
  }

  /** Linux tells only one sync that a write has failed, and the next would succeed. */
  private void requireNoFailure() throws IOException {
    Futures.getChecked(last, IOException.class);
  }
}
