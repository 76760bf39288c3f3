package io.tailrace.controller.api;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.tailrace.console.Commands;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.controller.leader.Term;
import io.tailrace.controller.rollout.RolloutWatcher;
import io.tailrace.proto.control.RolloutProgress;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs gRPC calls against the current term, and turns each failure into a status. */
public final class Calls {
  private static final Logger LOG = LoggerFactory.getLogger(Calls.class);

  /** What a call asks of the term, or does in it. */
  public interface Query<T> {
    T ask(Term term) throws IOException;
  }

  interface Following {
    void begin(Term term, RolloutWatcher watcher) throws IOException;
  }

  private final Leadership leadership;

  public Calls(Leadership leadership) {
    this.leadership = leadership;
  }

  /** On the caller's thread, for what changes nothing and needs nothing of the leader's. */
  public <T> void read(StreamObserver<T> reply, Query<T> query) {
    T answer;
    try {
      answer = query.ask(leadership.term());
    } catch (IOException | RuntimeException e) {
      reply.onError(explain(e));
      return;
    }
    reply.onNext(answer);
    reply.onCompleted();
  }

  public <T> void onLeaderThread(StreamObserver<T> reply, Query<T> query) {
    // With a handler, answering a caller that has gone is not an error.
    ((ServerCallStreamObserver<T>) reply).setOnCancelHandler(() -> {});
    leadership.submit(
        term -> {
          reply.onNext(query.ask(term));
          reply.onCompleted();
        },
        e -> reply.onError(explain(e)));
  }

  void follow(StreamObserver<RolloutProgress> reply, Following following) {
    RolloutWatcher watcher = new RolloutWatcher((ServerCallStreamObserver<RolloutProgress>) reply);
    leadership.submit(term -> following.begin(term, watcher), e -> reply.onError(explain(e)));
  }

  public static StatusRuntimeException explain(Exception e) {
    if (e instanceof StatusRuntimeException refusal) {
      return refusal;
    } else if (e instanceof IOException) {
      return Status.UNAVAILABLE.withDescription(Commands.describe(e)).asRuntimeException();
    }
    LOG.error("Internal error in a request", e);
    return Status.INTERNAL.withDescription("internal error: " + e).asRuntimeException();
  }
}
