package io.tailrace.controller.audit;

import com.google.common.collect.Maps;
import io.tailrace.controller.Parts;
import io.tailrace.proto.audit.HostQuery;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.topology.audit.Walk;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeoutException;

/** Puts one audit's requests to agents, and remembers why some gave no answer. */
final class Interviews implements Walk.Hosts {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  /** A thousand answers take their time. */
  private static final Duration TIMEOUT_PER_HOST = Duration.ofMillis(10);

  private final Parts parts;
  private final Map<String, String> failures = new TreeMap<>();

  Interviews(Parts parts) {
    this.parts = parts;
  }

  /** By agent. */
  Map<String, String> failures() {
    return failures;
  }

  @Override
  public long tickMillis() {
    return System.nanoTime() / 1_000_000;
  }

  @Override
  public Map<String, Walk.Answer> ask(Map<String, HostQuery> queries) {
    return exchange(
        Maps.transformValues(queries, query -> ControllerMessage.newBuilder().setAudit(query)));
  }

  Map<String, Walk.Answer> exchange(Map<String, ControllerMessage.Builder> requests) {
    Duration timeout = TIMEOUT.plus(TIMEOUT_PER_HOST.multipliedBy(requests.size()));
    Map<String, CompletableFuture<Walk.Answer>> replies = new TreeMap<>();
    requests.forEach(
        (agent, request) ->
            parts
                .presence()
                .absence(agent)
                .ifPresentOrElse(
                    cause -> failures.put(agent, cause),
                    () ->
                        replies.put(
                            agent,
                            parts.fleet().ask(agent, request, timeout).thenApply(this::stamp))));
    Map<String, Walk.Answer> answers = new TreeMap<>();
    replies.forEach(
        (agent, reply) -> {
          try {
            Walk.Answer answer = reply.join();
            if (answer.audit().getError().isEmpty()) {
              answers.put(agent, answer);
            } else {
              failures.put(agent, answer.audit().getError());
            }
          } catch (CompletionException e) {
            failures.put(
                agent,
                e.getCause() instanceof TimeoutException
                    ? "the agent did not answer"
                    : "the agent is not connected");
          }
        });
    return answers;
  }

  private Walk.Answer stamp(AgentReply reply) {
    return new Walk.Answer(reply.getAudit(), tickMillis());
  }
}
