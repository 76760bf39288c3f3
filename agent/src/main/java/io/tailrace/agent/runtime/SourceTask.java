package io.tailrace.agent.runtime;

import io.tailrace.agent.audit.SourceTrail;
import io.tailrace.agent.interceptor.Sieve;
import io.tailrace.agent.journal.Journal;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.journal.JournalView;
import io.tailrace.agent.source.Source;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.agent.source.Throttle;
import io.tailrace.agent.supervision.Task;
import java.io.IOException;

/** Runs a source, and takes it through its journal's failures. */
final class SourceTask implements Task {
  private static final long PAUSE_AFTER_REWIND_MILLIS = 100;
  private static final long HURRIED_MILLIS = 20;

  private final Source source;
  private final SourceContext context;
  private final Sieve sieve;
  private final Throttle throttle;
  private final Journal journal;
  private final SourceTrail trail;

  SourceTask(
      Source source,
      SourceContext context,
      Sieve sieve,
      Throttle throttle,
      Journal journal,
      SourceTrail trail) {
    this.journal = journal;
    this.trail = trail;
    this.sieve = sieve;
    this.throttle = throttle;
    this.source = source;
    this.context = context;
  }

  @Override
  public long poll() throws IOException {
    try {
      sieve.checkUsable();
      sieve.maintain();
      long throttled = throttle.pauseMillis();
      if (throttled > 0) {
        return throttled;
      }
      if (trail.isWanted()) {
        source.hurry();
      }
      long polledAt = context.clock().tickMillis();
      long pause = source.poll();
      leaveTrail(polledAt);
      context.health().setStarted(true);
      return trail.isWanted() ? Math.min(pause, HURRIED_MILLIS) : pause;
    } catch (JournalException reportedByTheJournal) {
      source.rewind();
      return PAUSE_AFTER_REWIND_MILLIS;
    }
  }

  @Override
  public boolean finish() {
    return true;
  }

  @Override
  public void close() {
    throttle.lift();
    try {
      source.close();
    } finally {
      sieve.close();
    }
    context.health().setStarted(false);
    context.health().withdraw();
  }

  private void leaveTrail(long polledAt) {
    JournalView view = journal.view();
    if (view != null && journal.isSynced()) {
      // Whatever happened in the same millisecond may have come after the look.
      trail.note(source.caughtUpTo(polledAt) - 1, view.events());
    }
    if (trail.isWanted()) {
      trail.setUnread(source.unread());
    }
    trail.addOutsiders(source.takeOutsiders());
  }
}
