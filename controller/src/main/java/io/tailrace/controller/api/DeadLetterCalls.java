package io.tailrace.controller.api;

import io.tailrace.controller.fleet.AgentSession;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.proto.control.DeadLetterRequest;
import io.tailrace.proto.control.DeadLetterResult;
import io.tailrace.proto.control.DeadLetterResults;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Puts a request about dead letters to several agents at once. */
final class DeadLetterCalls {
  private DeadLetterCalls() {}

  static DeadLetterResults ask(Fleet fleet, List<String> agents, DeadLetterRequest request) {
    List<CompletableFuture<DeadLetterResult>> answers =
        agents.stream()
            .map(
                agent ->
                    ask(fleet, agent, request).thenApply(result -> result.setAgent(agent).build()))
            .toList();
    DeadLetterResults.Builder results = DeadLetterResults.newBuilder();
    answers.forEach(answer -> results.addAgents(answer.join()));
    return results.build();
  }

  private static CompletableFuture<DeadLetterResult.Builder> ask(
      Fleet fleet, String agent, DeadLetterRequest request) {
    Optional<AgentSession> session = fleet.session(agent).filter(AgentSession::isConnected);
    if (session.isEmpty()) {
      return CompletableFuture.completedFuture(
          DeadLetterResult.newBuilder().setError("not connected"));
    }
    return session
        .get()
        .ask(ControllerMessage.newBuilder().setDeadLetters(request))
        .thenApply(reply -> reply.getDeadLetters().toBuilder())
        .exceptionally(timeout -> DeadLetterResult.newBuilder().setError("did not answer"));
  }
}
