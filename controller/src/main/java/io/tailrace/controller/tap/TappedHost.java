package io.tailrace.controller.tap;

import io.tailrace.controller.fleet.Fleet;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.proto.health.ComponentReport;
import io.tailrace.proto.health.ComponentReport.Kind;
import io.tailrace.proto.health.ComponentReport.State;
import io.tailrace.proto.health.Condition;
import io.tailrace.proto.tap.TapPoll;
import io.tailrace.proto.tap.TapRequest;
import io.tailrace.proto.tap.TapSample;
import io.tailrace.proto.tap.TappedEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** One agent of a tap: its poll, of which at most one is under way, and what it has said so far. */
final class TappedHost {
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final String agent;
  private final TapPoll.Builder poll;
  private @Nullable CompletableFuture<AgentReply> awaited;
  private List<ComponentReport> reports = List.of();
  private String trouble = "";
  private long passed;
  private long passedBy;
  private long filtered;

  TappedHost(String agent, TapTarget target, TapRequest request) {
    this.agent = agent;
    poll =
        TapPoll.newBuilder()
            .setTopology(target.topology())
            .setComponent(target.component())
            .setSink(target.sink())
            .setBodyBytes(request.getBodyBytes())
            .setHeaders(request.getHeaders());
  }

  String agent() {
    return agent;
  }

  long passed() {
    return passed;
  }

  boolean isWatching() {
    return trouble.isEmpty();
  }

  /** Unless it has yet to answer the last poll. Completes, in any case, with the answer. */
  CompletableFuture<?> ask(Fleet fleet, int count) {
    if (awaited == null) {
      awaited =
          fleet.ask(agent, ControllerMessage.newBuilder().setTap(poll.setCount(count)), TIMEOUT);
    }
    return awaited.exceptionally(failure -> AgentReply.getDefaultInstance());
  }

  /** The events of its answer, if that has come. */
  List<TappedEvent> collect() {
    CompletableFuture<AgentReply> answer = awaited;
    if (answer == null || !answer.isDone()) {
      return List.of();
    }
    awaited = null;
    try {
      TapSample sample = answer.join().getTap();
      trouble = sample.getError();
      poll.clearMarks().putAllMarks(sample.getMarksMap());
      reports = sample.getReportsList();
      passed += sample.getPassed();
      passedBy += sample.getPassedBy();
      filtered += sample.getFiltered();
      return sample.getEventsList().stream()
          .map(event -> event.toBuilder().setAgent(agent).build())
          .toList();
    } catch (CompletionException e) {
      trouble = Fleet.whyUnanswered(e);
      return List.of();
    }
  }

  /** What is worth saying even while events come. */
  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (!trouble.isEmpty()) {
      warnings.add(agent + ": " + trouble);
    }
    for (ComponentReport part : reports) {
      if (part.getKind() != Kind.SOURCE && part.getState() == State.PAUSED) {
        warnings.add(about(part) + " is paused, so what it takes waits in the journal");
      }
      part.getProblemsList().stream()
          .limit(1)
          .forEach(problem -> warnings.add(about(part) + " is failing: " + problem.getMessage()));
    }
    return warnings;
  }

  /** Why it has shown nothing. */
  List<String> silence() {
    if (!trouble.isEmpty()) {
      return List.of();
    }
    List<String> reasons = new ArrayList<>();
    if (passed > 0) {
      reasons.add(agent + ": events pass, but leave the journal before the tap can look");
    }
    if (filtered > 0) {
      reasons.add(agent + ": events come, which an interceptor drops or no sink takes");
    }
    if (passedBy > 0) {
      reasons.add(agent + ": events come, which only other sinks take");
    }
    if (reasons.isEmpty()) {
      reasons.add(agent + ": no event has come since the tap began");
      for (ComponentReport part : reports) {
        if (part.getKind() == Kind.SOURCE) {
          for (Condition notice : part.getNoticesList()) {
            reasons.add(about(part) + ": " + notice.getMessage());
          }
        }
      }
    }
    return reasons;
  }

  private String about(ComponentReport part) {
    return agent + ": " + part.getName();
  }
}
