package io.tailrace.controller.leader;

import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tailrace.cluster.ForgedException;
import io.tailrace.cluster.FormatException;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.Loop;
import io.tailrace.cluster.Rpc;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.console.Commands;
import io.tailrace.controller.Patience;
import io.tailrace.controller.identity.Caller;
import io.tailrace.controller.identity.Revocations;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Inspection;
import io.tailrace.controller.store.MemberStore;
import io.tailrace.proto.cluster.Leader;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Begins and ends this controller's terms as leader, on the one thread that writes to ZooKeeper.
 *
 * <p>No write is repeated. When one fails its outcome is unknown, so the term ends; the next one
 * fences it off with a new epoch, and reads what is really there.
 */
public final class Leadership implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Leadership.class);
  private static final Duration TICK = Duration.ofMillis(250);

  /** Work that may write to ZooKeeper. */
  public interface Change {
    void make(Term term) throws IOException;
  }

  private final ZooKeeperClient zooKeeper;
  private final Patience patience;
  private final Revocations revocations;
  private final Consumer<IOException> onFailure;
  private final Loop loop = new Loop("leader", this::step);
  private final Election election;
  private final CompletableFuture<Boolean> decided = new CompletableFuture<>();
  private Leader self = Leader.getDefaultInstance();
  private volatile @Nullable Term term;
  private volatile String lastTrouble = "";
  private boolean foundForgery;

  public Leadership(
      ZooKeeperClient zooKeeper,
      String controllerId,
      Patience patience,
      Revocations revocations,
      Consumer<IOException> onFailure) {
    this.zooKeeper = zooKeeper;
    this.patience = patience;
    this.revocations = revocations;
    this.onFailure = onFailure;
    election = new Election(zooKeeper, controllerId, loop::wake);
  }

  /** Bids to lead, as the controller at this address. */
  public void start(String host, int port) {
    self =
        Leader.newBuilder().setFormatVersion(Formats.VERSION).setHost(host).setPort(port).build();
    zooKeeper.onConnectionChange(loop::wake);
    loop.start(TICK);
  }

  /** Waits until this controller leads, or knows that another does. */
  public void awaitDecided(Duration timeout) throws IOException {
    try {
      while (!decided
          .copy()
          .completeOnTimeout(false, timeout.toMillis(), TimeUnit.MILLISECONDS)
          .join()) {
        // A takeover is slow while a whole fleet shakes hands, and starting afresh would not help.
        if (!lastTrouble.isEmpty() || !zooKeeper.isConnected()) {
          throw new IOException(lastTrouble.isEmpty() ? zooKeeper.diagnose() : lastTrouble);
        }
      }
    } catch (CompletionException e) {
      throw new IOException(lastTrouble, e);
    }
  }

  /** The current term, for reading; or UNAVAILABLE, with the leader's address if it is known. */
  public Term term() {
    Term current = term;
    if (current == null) {
      throw notLeading();
    }
    return current;
  }

  /** The current term, for reading, if this controller leads. */
  public Optional<Term> currentTerm() {
    return Optional.ofNullable(term);
  }

  /** Throws unless the caller still belongs to the cluster, and notes one that was unknown. */
  public void admit(Caller caller) {
    if (term().registry().check(caller)) {
      submit(
          current -> current.registry().meet(caller), e -> LOG.debug("Did not note a member", e));
    }
  }

  /** Makes a change on the leader's thread, or hands over the reason why not. */
  public void submit(Change change, Consumer<RuntimeException> onRefused) {
    loop.execute(
        () -> {
          try {
            change.make(term());
            loop.wake();
          } catch (IOException e) {
            stepDown(e);
            onRefused.accept(notLeading());
          } catch (RuntimeException e) {
            onRefused.accept(e);
          }
        });
  }

  /** Ending the ZooKeeper session, which follows, lets the next controller lead. */
  @Override
  public void close() {
    loop.close();
    endTerm();
  }

  private void step() {
    try {
      if (zooKeeper.isConnected()) {
        election.enter();
      }
      Optional<String> entry = election.winningEntry();
      if (entry.isEmpty()) {
        standBy();
        return;
      }
      Term current = term;
      current = current == null ? beginTerm(entry.get()) : current;
      current.step();
    } catch (IOException e) {
      stepDown(e);
    }
  }

  private void standBy() throws IOException {
    if (term != null) {
      LOG.warn("No longer leading: {}", zooKeeper.unreachable());
      endTerm();
    }
    if (!decided.isDone() && election.isWonByAnother()) {
      LOG.info("Standing by: another controller leads");
      decided.complete(true);
    }
  }

  private Term beginTerm(String entry) throws IOException {
    if (foundForgery || Inspection.haveAclsChanged(zooKeeper)) {
      Inspection.repair(zooKeeper, entry, self);
      foundForgery = false;
    }
    ClusterStore store = ClusterStore.takeOver(zooKeeper, entry, self);
    MemberStore members = new MemberStore(zooKeeper, store.epoch());
    Term begun = Term.begin(store, members, revocations, patience, loop::wake);
    term = begun;
    lastTrouble = "";
    LOG.info("Leading, in epoch {}", store.epoch());
    decided.complete(true);
    return begun;
  }

  private void stepDown(IOException cause) {
    endTerm();
    String trouble = Commands.describe(cause);
    if (!trouble.equals(lastTrouble) && !Thread.currentThread().isInterrupted()) {
      LOG.warn("Cannot lead: {}", trouble);
    }
    lastTrouble = trouble;
    foundForgery |= cause instanceof ForgedException;
    try {
      // The entry may be gone without the latch knowing, and another controller may do better.
      election.leave();
    } catch (IOException e) {
      LOG.debug("Could not leave the election", e);
    }
    if (cause.getCause() instanceof KeeperException.NoAuthException
        || cause.getCause() instanceof KeeperException.AuthFailedException) {
      // At the start, waiting does not help.
      decided.completeExceptionally(cause);
    } else if (cause instanceof FormatException) {
      decided.completeExceptionally(cause);
      onFailure.accept(cause);
      loop.close();
    }
  }

  private void endTerm() {
    Term ended = term;
    term = null;
    if (ended != null) {
      ended.end(Status.UNAVAILABLE.withDescription("it no longer leads"));
    }
  }

  private StatusRuntimeException notLeading() {
    Metadata trailers = new Metadata();
    String reason = "it does not lead";
    try {
      Optional<Leader> leader = zooKeeper.read(zooKeeper.layout().leader(), Leader.parser());
      trailers.put(Rpc.LEADER, leader.map(Rpc::address).orElse(""));
    } catch (IOException e) {
      reason = "it does not lead: " + Commands.describe(e);
    }
    return Status.UNAVAILABLE.withDescription(reason).asRuntimeException(trailers);
  }
}
