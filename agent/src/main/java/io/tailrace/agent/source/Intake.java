package io.tailrace.agent.source;

import io.tailrace.agent.journal.JournalException;

/** When a source that answers outside clients must sync, and when it may answer first. */
public final class Intake {
  /** How much a source appends before it syncs and answers. */
  public static final long GROUP_BYTES = 4L << 20;

  private static final long DEFERRED_SYNC_MILLIS = 20;

  private final SourceContext context;
  private long syncedAt;
  private boolean unsynced;

  public Intake(SourceContext context) {
    this.context = context;
    syncedAt = context.clock().tickMillis();
  }

  /**
   * Makes it right to answer for what was appended.
   *
   * @param appended whether anything was, since the last call
   * @param durably whether the answers promise a sync whatever the channels' type
   * @return how many milliseconds may pass before the next call
   */
  public long settle(boolean appended, boolean durably) throws JournalException {
    unsynced |= appended;
    long now = context.clock().tickMillis();
    long wait = syncedAt + DEFERRED_SYNC_MILLIS - now;
    if (unsynced && context.replyBeforeSync() && !durably && wait > 0) {
      return wait;
    }
    if (unsynced) {
      context.journal().sync();
      syncedAt = now;
      unsynced = false;
    }
    return Long.MAX_VALUE;
  }
}
