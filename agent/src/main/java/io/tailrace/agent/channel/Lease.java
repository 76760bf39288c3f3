package io.tailrace.agent.channel;

import io.tailrace.agent.journal.JournalView;
import io.tailrace.proto.state.FeedState;

/**
 * Which receiver may have been sent a feed's records. The lease is stored before anything is sent
 * under it, and reaches some way ahead, so that sending seldom waits for the disk.
 */
final class Lease {
  private static final long AHEAD_BYTES = 8L << 20;

  private String receiver;
  private long end;
  private String epoch;
  private long doubtEnd;

  Lease(FeedState stored) {
    receiver = stored.getReceiver();
    end = stored.getLeaseEnd();
    epoch = stored.getLeaseEpoch();
  }

  /** Empty if there is none. */
  String receiver() {
    return receiver;
  }

  /** Records before this position went out on a connection that is gone, or may have. */
  long doubtEnd() {
    return doubtEnd;
  }

  /** After a start nobody knows what was sent, but it cannot have been written since. */
  void resume(JournalView view) {
    doubtEnd = Math.min(end, epoch.equals(view.epoch()) ? view.end() : view.recoveredEnd());
    end = doubtEnd;
    epoch = view.epoch();
  }

  /** Makes the lease cover a record; returns whether that must be stored before it is sent. */
  boolean cover(long position) {
    if (receiver.isEmpty() || position < end) {
      return false;
    }
    end = position + AHEAD_BYTES;
    return true;
  }

  /** The connection is gone, with the records before {@code sentEnd} perhaps delivered. */
  void interrupt(long sentEnd) {
    if (!receiver.isEmpty()) {
      doubtEnd = Math.max(doubtEnd, sentEnd);
    }
    end = doubtEnd;
  }

  /** Only once nothing is in doubt. */
  void passTo(String next) {
    receiver = next;
    end = 0;
    doubtEnd = 0;
  }

  FeedState.Builder addTo(FeedState.Builder state) {
    return state.setReceiver(receiver).setLeaseEnd(end).setLeaseEpoch(epoch);
  }
}
