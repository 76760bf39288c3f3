package io.tailrace.controller.rollout;

import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.tailrace.proto.control.RolloutProgress;
import org.jspecify.annotations.Nullable;

/** One {@code ctl} that follows a rollout. Its going away changes nothing. */
public final class RolloutWatcher {
  private final ServerCallStreamObserver<RolloutProgress> stream;
  private @Nullable RolloutProgress sent;
  private boolean done;

  public RolloutWatcher(ServerCallStreamObserver<RolloutProgress> stream) {
    this.stream = stream;
    // With a handler, sending to a caller that has gone is not an error.
    stream.setOnCancelHandler(() -> {});
  }

  /** Returns whether the watcher is done with. A slow one misses steps, but never the last. */
  synchronized boolean show(RolloutProgress progress) {
    if (done || stream.isCancelled()) {
      return true;
    }
    done = !States.isActive(progress.getRollout());
    if (done || sent == null || (stream.isReady() && !progress.equals(sent))) {
      stream.onNext(progress);
      sent = progress;
    }
    if (done) {
      stream.onCompleted();
    }
    return done;
  }

  synchronized void hangUp(Status why) {
    if (!done) {
      done = true;
      stream.onError(why.asRuntimeException());
    }
  }
}
