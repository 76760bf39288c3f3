package io.tailrace.agent.channel;

import io.tailrace.agent.host.Scheduler;
import java.util.ServiceConfigurationError;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A call that may block, made off the channel's thread. */
final class Background<T> {
  private final CompletableFuture<T> result = new CompletableFuture<>();

  Background(Scheduler scheduler, Callable<T> call, Runnable wake) {
    scheduler.execute(
        () -> {
          try {
            result.complete(call.call());
          } catch (Exception | LinkageError | ServiceConfigurationError e) {
            result.completeExceptionally(e);
          }
          wake.run();
        });
  }

  boolean isDone() {
    return result.isDone();
  }

  /** Hands over the outcome: on this thread if it is done, else on the other when it is. */
  void then(Consumer<T> onResult, Consumer<Throwable> onFailure) {
    CompletableFuture<Boolean> handedOver =
        result.handle(
            (value, failure) -> {
              if (failure == null) {
                onResult.accept(value);
              } else {
                onFailure.accept(failure);
              }
              return true;
            });
    // Rethrows what a consumer threw, if it ran on this thread.
    handedOver.getNow(false);
  }
}
