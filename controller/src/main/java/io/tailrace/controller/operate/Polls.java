package io.tailrace.controller.operate;

import io.tailrace.controller.Refusals;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.status.Overview;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.controller.store.Lookup;
import io.tailrace.controller.store.Records;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.proto.control.DeadLetterRequest;
import io.tailrace.proto.control.DeadLetterResults;
import io.tailrace.proto.control.ReleaseRequest;
import io.tailrace.proto.control.ReleaseResult;
import io.tailrace.proto.control.ReleaseResults;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;

/** Puts one request to many agents at once, and waits for them all. Not for the leader's thread. */
public final class Polls {
  private static final Duration DEAD_LETTER_TIMEOUT = Duration.ofSeconds(4);
  private static final Duration RELEASE_TIMEOUT = Duration.ofSeconds(20);

  private final ClusterStore store;
  private final Fleet fleet;
  private final Overview overview;

  public Polls(ClusterStore store, Fleet fleet, Overview overview) {
    this.store = store;
    this.fleet = fleet;
    this.overview = overview;
  }

  public DeadLetterResults deadLetters(DeadLetterRequest request) {
    List<String> agents =
        request.getAgent().isEmpty()
            ? holders()
            : List.of(Lookup.agent(store, request.getAgent()).getAgent());
    DeadLetterResults.Builder results = DeadLetterResults.newBuilder();
    ask(
        agents,
        ControllerMessage.newBuilder().setDeadLetters(request),
        DEAD_LETTER_TIMEOUT,
        (agent, reply) -> results.addAgents(reply.getDeadLetters().toBuilder().setAgent(agent)),
        (agent, why) -> results.addAgentsBuilder().setAgent(agent).setError(why));
    return results.build();
  }

  public ReleaseResults release(ReleaseRequest request) {
    String receiver = request.getReceiver();
    ReleaseResults.Builder results = ReleaseResults.newBuilder();
    if (Records.hasRegistered(store.assignment(receiver))) {
      results.setReceiver(overview.agent(receiver));
    }
    List<String> senders =
        holders().stream()
            .filter(
                agent ->
                    !agent.equals(receiver)
                        && (fleet.liveReport(agent).isPresent() || sendsToAgents(agent)))
            .toList();
    ask(
        senders,
        ControllerMessage.newBuilder().setRelease(request),
        RELEASE_TIMEOUT,
        (agent, reply) -> {
          if (!reply.getReleased().equals(ReleaseResult.getDefaultInstance())) {
            results.addSenders(reply.getReleased().toBuilder().setAgent(agent));
          }
        },
        (agent, why) -> results.addSendersBuilder().setAgent(agent).setError(why));
    // A forgotten agent has no record, so a name is mistaken only if nothing knows it.
    if (!results.hasReceiver() && !receiver.contains(":") && results.getSendersCount() == 0) {
      throw Refusals.notFound("agent", receiver, store.agents());
    }
    return results.build();
  }

  private boolean sendsToAgents(String agent) {
    Assignment assignment = store.assignment(agent);
    return assignment.getPlacementsMap().entrySet().stream()
        .anyMatch(
            placed ->
                placed.getValue().getFormerReceiversCount() > 0
                    || !store.plan(assignment, placed.getKey()).endpoints().isEmpty());
  }

  /** All that are connected or have a part to play. */
  private List<String> holders() {
    return store.agents().stream()
        .filter(
            agent ->
                fleet.liveReport(agent).isPresent()
                    || (Records.hasRegistered(store.assignment(agent))
                        && store.assignment(agent).getPlanHashesCount() > 0))
        .sorted()
        .toList();
  }

  private void ask(
      List<String> agents,
      ControllerMessage.Builder request,
      Duration timeout,
      BiConsumer<String, AgentReply> onReply,
      BiConsumer<String, String> onFailure) {
    Map<String, CompletableFuture<AgentReply>> replies = new LinkedHashMap<>();
    agents.forEach(agent -> replies.put(agent, fleet.ask(agent, request, timeout)));
    replies.forEach(
        (agent, reply) -> {
          try {
            onReply.accept(agent, reply.join());
          } catch (CompletionException e) {
            onFailure.accept(agent, Fleet.whyUnanswered(e));
          }
        });
  }
}
