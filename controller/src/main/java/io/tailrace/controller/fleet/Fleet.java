package io.tailrace.controller.fleet;

import io.grpc.Status;
import io.tailrace.cluster.Rpc;
import io.tailrace.controller.Patience;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.proto.control.Registration;
import io.tailrace.proto.control.Welcome;
import io.tailrace.proto.health.ComponentReport;
import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The agents that have dialled this leader, and which of them holds each name. Thread-safe. */
public final class Fleet {
  /** So that the list of their znodes fits in one reply from ZooKeeper. */
  public static final int MOST_AGENTS = 10_000;

  private static final Logger LOG = LoggerFactory.getLogger(Fleet.class);
  private static final Duration RIVAL_MEMORY = Duration.ofMinutes(10);

  /** News is gathered, so that a thousand reports are not a thousand looks at them all. */
  private static final int GATHER_MILLIS = 20;

  /** A look takes longer in a larger fleet, and must leave time for the agents' calls. */
  private static final int AGENTS_PER_GATHER_MILLI = 12;

  private record Rival(String address, long nanos) {}

  private final ClusterStore store;
  private final Patience patience;
  private final Runnable onNews;
  private final long beganNanos = System.nanoTime();
  private final Map<String, AgentSession> sessions = new ConcurrentHashMap<>();
  private final Map<String, Rival> rivals = new ConcurrentHashMap<>();
  private final Map<String, List<Long>> restarts = new ConcurrentHashMap<>();
  private final Map<String, String> replacedRuns = new HashMap<>();
  private final Map<String, String> copiedRuns = new HashMap<>();
  private final AtomicBoolean hasNews = new AtomicBoolean();
  private volatile Tempo tempo;
  private @Nullable Status ended;

  public Fleet(ClusterStore store, Patience patience, Runnable onNews) {
    this.store = store;
    this.patience = patience;
    this.onNews = onNews;
    tempo = new Tempo(store.agents().size());
  }

  /** Gives a session its name, or throws the status that refuses it. */
  public synchronized void admit(AgentSession session) {
    if (ended != null) {
      throw ended.asRuntimeException();
    }
    Registration claim = session.registration();
    String name = claim.getAgent();
    AgentSession holder = sessions.get(name);
    if (holder == null) {
      checkNewcomer(claim);
    } else if (holder.isConnected()) {
      // Of two identities with one name, only the later gets this far.
      if (claim.getIdentity().equals(holder.registration().getIdentity())) {
        checkSuccessor(claim, holder.registration());
      }
      holder.end(Status.UNAVAILABLE.withDescription("a newer stream took this one's place"));
    }
    if (holder != null && !holder.registration().getRunId().equals(claim.getRunId())) {
      long now = System.nanoTime();
      restarts.merge(
          name, List.of(now), (earlier, latest) -> List.of(earlier.get(earlier.size() - 1), now));
    }
    sessions.put(name, session);
    session.send(tempo.message().setWelcome(Welcome.getDefaultInstance()));
    slowDown();
    LOG.info("Agent {} connected, with the address {}", name, claim.getAddress());
    announce();
  }

  public void onReport(AgentSession session, AgentReport report) {
    session.onReport(report);
    // Otherwise it can wait for the leader's next tick.
    if (store.topologies().stream().anyMatch(state -> Records.isActive(state.getRollout()))) {
      announce();
    }
  }

  public void onGone(AgentSession session) {
    if (session.end(Status.CANCELLED)) {
      LOG.info("Agent {} disconnected", session.registration().getAgent());
    }
  }

  /** The agent's latest session in this term. */
  public Optional<AgentSession> session(String agent) {
    return Optional.ofNullable(sessions.get(agent));
  }

  public Collection<AgentSession> sessions() {
    return sessions.values();
  }

  /** The latest report of an agent that is connected. */
  public Optional<AgentReport> liveReport(String agent) {
    return session(agent).filter(AgentSession::isConnected).flatMap(AgentSession::report);
  }

  /** Its latest in this term, connected or not; empty if there is none. */
  public AgentReport lastReport(String agent) {
    return session(agent).flatMap(AgentSession::report).orElse(AgentReport.getDefaultInstance());
  }

  /** Those of one topology, in the agent's {@link #lastReport}. */
  public List<ComponentReport> components(String topology, String agent) {
    return Reports.components(lastReport(agent), topology);
  }

  public boolean hasReportedSince(String agent, long nanos) {
    return session(agent).filter(session -> session.hasReportedSince(nanos)).isPresent();
  }

  public ReportWindow window(String agent) {
    return session(agent).map(AgentSession::window).orElse(ReportWindow.EMPTY);
  }

  public Activity activity(String agent) {
    return session(agent)
        .map(AgentSession::activity)
        .orElseGet(() -> new Activity(patience.stale()));
  }

  /** Fails if the agent is not connected, or does not answer in time. */
  public CompletableFuture<AgentReply> ask(
      String agent, ControllerMessage.Builder request, Duration timeout) {
    return session(agent)
        .map(session -> session.ask(request, timeout))
        .orElseGet(() -> CompletableFuture.failedFuture(Status.UNAVAILABLE.asException()))
        .whenComplete((reply, failure) -> announce());
  }

  /** Words for a failure of {@link #ask}, to follow the agent's name. */
  public static String whyUnanswered(Throwable failure) {
    return failure.getCause() instanceof TimeoutException ? "did not answer" : "not connected";
  }

  /** Has an agent report at once, rather than at the end of its period. */
  public void askForReport(String agent) {
    session(agent)
        .ifPresent(session -> session.send(ControllerMessage.newBuilder().setReportNow(true)));
  }

  /** Keeps the restarts so far from being blamed on what the agent is given next. */
  public void forgetRestarts(String agent) {
    restarts.remove(agent);
  }

  public boolean hasRestartedTwice(String agent, Duration within) {
    List<Long> latest = restarts.getOrDefault(agent, List.of());
    return latest.size() == 2 && System.nanoTime() - latest.get(0) < within.toNanos();
  }

  /**
   * How long an agent that is away has been so at the least. It may have worked on until its next
   * report was overdue, and of the time before this term nothing is known.
   */
  public Duration awayFor(String agent) {
    return session(agent)
        .map(
            session ->
                session.silence().minus(Rpc.REPORT_PERIOD.plus(session.leeway()).multipliedBy(2)))
        .orElseGet(() -> Duration.ofNanos(System.nanoTime() - beganNanos));
  }

  /** Whether the term is so young that agents may still be finding this leader. */
  boolean isGathering() {
    return System.nanoTime() - beganNanos < patience.absent().plus(tempo.redialSpread()).toNanos();
  }

  /** Ends an agent's stream, and keeps nothing of it. */
  public synchronized void dismiss(String agent) {
    AgentSession session = sessions.remove(agent);
    if (session != null) {
      session.end(Status.UNAVAILABLE.withDescription("the cluster has forgotten this agent"));
    }
    rivals.remove(agent);
    restarts.remove(agent);
    replacedRuns.remove(agent);
    copiedRuns.remove(agent);
  }

  /** Unless another session has taken its place. */
  public synchronized void dismiss(AgentSession session) {
    String agent = session.registration().getAgent();
    if (session.equals(sessions.get(agent))) {
      dismiss(agent);
    }
  }

  /** The address of an agent that was lately refused this name. */
  public Optional<String> rival(String agent) {
    return Optional.ofNullable(rivals.get(agent))
        .filter(rival -> System.nanoTime() - rival.nanos() < RIVAL_MEMORY.toNanos())
        .map(Rival::address);
  }

  public synchronized void hangUp(Status why) {
    ended = why;
    sessions.values().forEach(session -> session.end(why));
  }

  private void announce() {
    if (!hasNews.getAndSet(true)) {
      int millis = GATHER_MILLIS + sessions.size() / AGENTS_PER_GATHER_MILLI;
      CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS, Runnable::run)
          .execute(
              () -> {
                hasNews.set(false);
                onNews.run();
              });
    }
  }

  /** Agents learn it ahead of time, since it is needed when there is no leader to tell them. */
  private void slowDown() {
    if (sessions.size() > tempo.agents()) {
      tempo = Tempo.withRoomFor(sessions.size());
      sessions.values().forEach(session -> session.send(tempo.message()));
    }
  }

  private void checkNewcomer(Registration claim) {
    Assignment owner = store.assignment(claim.getAgent());
    if (!store.agents().contains(claim.getAgent()) && store.agents().size() >= MOST_AGENTS) {
      throw Refusals.full(MOST_AGENTS, "agent", "forget some");
    }
    // Otherwise a duplicate could take the name by being the first to find a new leader.
    if (owner.getIdentity().equals(claim.getIdentity())
        && !owner.getStateId().equals(claim.getStateId())
        && isGathering()) {
      throw Status.UNAVAILABLE
          .withDescription("it waits a moment for the agent that last had this name")
          .asRuntimeException();
    }
  }

  /**
   * A state folder is locked, so a new run from it means that the old run is dead, even if its
   * stream is still open. If the old run then dials again, the folder was copied, and the name goes
   * back to it.
   */
  private void checkSuccessor(Registration claim, Registration holder) {
    String name = claim.getAgent();
    String run = claim.getRunId();
    boolean sameFolder = claim.getStateId().equals(holder.getStateId());
    if (sameFolder && !run.equals(copiedRuns.get(name))) {
      if (!run.equals(holder.getRunId())) {
        boolean original = run.equals(replacedRuns.get(name));
        (original ? copiedRuns : replacedRuns).put(name, holder.getRunId());
      }
      return;
    }
    rivals.put(name, new Rival(claim.getAddress(), System.nanoTime()));
    LOG.error("Refused a second agent named {}, with the address {}", name, claim.getAddress());
    throw Status.ALREADY_EXISTS
        .withDescription(
            "the name '%s' is in use by a connected agent at %s%s"
                .formatted(
                    name,
                    holder.getAddress(),
                    sameFolder ? ", which has a copy of this state folder" : ""))
        .asRuntimeException();
  }
}
