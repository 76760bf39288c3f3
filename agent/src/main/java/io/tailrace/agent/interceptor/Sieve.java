package io.tailrace.agent.interceptor;

import com.google.protobuf.ByteString;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.BatchBuilder;
import io.tailrace.agent.batch.Events;
import io.tailrace.agent.batch.MalformedBatchException;
import io.tailrace.agent.health.Causes;
import io.tailrace.agent.health.Health;
import io.tailrace.agent.host.Host;
import io.tailrace.agent.journal.Followers;
import io.tailrace.agent.journal.Journal;
import io.tailrace.agent.journal.JournalException;
import io.tailrace.agent.journal.JournalWriter;
import io.tailrace.agent.journal.RoutedBatch;
import io.tailrace.agent.storage.StateFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Stands between a source and its journal, and intercepts and routes what the source appends. The
 * progress is stored whatever becomes of the events, so no source needs to know.
 */
public final class Sieve implements JournalWriter, AutoCloseable {
  private static final String PROBLEM = "interceptor";
  private static final String UNSETTLED = "unsettled";
  private static final long HOLD_MILLIS = 5_000;

  private final Journal journal;
  private final Chain chain;
  private final Host host;
  private final Health health;
  private final Quarantine quarantine;
  private final FilterWatch filters;
  private final Events events = new Events();
  private final BatchBuilder builder = new BatchBuilder();
  private @Nullable Router router;
  private long heldUntil = Long.MIN_VALUE;

  /**
   * @param setAside the folder for events that cannot be intercepted
   */
  public Sieve(Journal journal, StateFolder setAside, Chain chain, Health health, Host host) {
    this.journal = journal;
    this.chain = chain;
    this.health = health;
    this.host = host;
    quarantine = new Quarantine(setAside, journal, health, host);
    filters = new FilterWatch(health);
  }

  /** Throws if an interceptor can no longer run, and so neither can the source. */
  public void checkUsable() throws IOException {
    chain.checkUsable();
  }

  @Override
  public String id() {
    return journal.id();
  }

  @Override
  public Map<String, ByteString> progress() {
    return quarantine.progress();
  }

  @Override
  public boolean hasRoom() {
    return journal.hasRoom() && (chain.isEmpty() || host.clock().tickMillis() >= heldUntil);
  }

  @Override
  public boolean rebuildsBatches() {
    return !chain.isEmpty();
  }

  @Override
  public void append(@Nullable Batch batch, Map<String, ByteString> changes)
      throws JournalException {
    Router routes = routerFor(journal.followers());
    if (batch == null) {
      journal.append(List.of(), 0, 0, changes);
    } else if ((chain.isEmpty() && routes.isIdle()) || !open(batch)) {
      journal.append(List.of(new RoutedBatch(batch, Map.of())), 0, 0, changes);
      filters.passed(batch.events(), 0);
    } else if (chain.isEmpty()
        && events.runs().stream().allMatch(run -> routes.isTaken(run.headers()))) {
      events.runs().forEach(run -> routes.add(run.headers(), run.endEvent() - run.firstEvent()));
      journal.append(List.of(routes.finish(batch)), 0, 0, changes);
      filters.passed(batch.events(), 0);
    } else {
      interceptAndAppend(new Rewrite(chain, routes, builder, quarantine::add), changes);
    }
  }

  @Override
  public void sync() throws JournalException {
    journal.sync();
    settle();
  }

  /**
   * Finishes setting events aside after a disk's failure, though the source may never sync again.
   */
  public void maintain() {
    if (journal.isSynced() && host.clock().tickMillis() >= heldUntil) {
      settle();
    }
  }

  @Override
  public void close() {
    filters.end();
    chain.close();
  }

  /** Never throws: the source's batch is durable by now, and it would append that again. */
  private void settle() {
    try {
      quarantine.settle();
      health.clear(UNSETTLED);
    } catch (JournalException reportedByTheJournal) {
      // The journal has no room until it has recovered.
    } catch (IOException e) {
      hold(UNSETTLED, diskTrouble(e), e);
    }
  }

  private Router routerFor(Followers followers) {
    if (router == null || !router.isFor(followers)) {
      router = new Router(followers, host.random());
    }
    return router;
  }

  /** A malformed batch is stored as it is, for each channel to set aside. */
  private boolean open(Batch batch) {
    try {
      events.open(batch);
      return true;
    } catch (MalformedBatchException e) {
      return false;
    }
  }

  private void interceptAndAppend(Rewrite rewrite, Map<String, ByteString> changes)
      throws JournalException {
    try {
      quarantine.startBatch();
      List<RoutedBatch> batches = rewrite.run(events);
      journal.append(
          batches, rewrite.filtered(), quarantine.batchEvents(), quarantine.endBatch(changes));
      health.clear(PROBLEM);
      long kept = batches.stream().mapToLong(routed -> routed.batch().events()).sum();
      if (kept > 0) {
        filters.passed(kept, rewrite.filtered());
      } else {
        filters.dropped(
            rewrite.filtered(),
            chain.filtered() > 0 ? Optional.of(chain.lastToDrop()) : Optional.empty());
      }
    } catch (LinkageError e) {
      throw refuse(
          "an interceptor lacks a class or has the wrong version of one, so the source waits: " + e,
          e);
    } catch (UncheckedIOException e) {
      throw refuse(diskTrouble(e), e);
    }
  }

  private static String diskTrouble(Exception cause) {
    return "cannot set events aside, so the source waits: " + Causes.of(cause);
  }

  /**
   * For what is no fault of one event: the source takes its batch back, as from a failed journal.
   */
  private JournalException refuse(String message, Throwable cause) throws JournalException {
    hold(PROBLEM, message, cause);
    journal.sync();
    return new JournalException(message, cause);
  }

  private void hold(String key, String message, Throwable cause) {
    health.problem(key, Causes.kindOf(cause), message);
    heldUntil = host.clock().tickMillis() + HOLD_MILLIS;
  }
}
