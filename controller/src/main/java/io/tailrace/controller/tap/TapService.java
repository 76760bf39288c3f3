package io.tailrace.controller.tap;

import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.tailrace.console.Words;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.api.Calls;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.identity.Caller;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.controller.leader.Term;
import io.tailrace.proto.tap.TapRequest;
import io.tailrace.proto.tap.TapStart;
import io.tailrace.proto.tap.TapUpdate;
import io.tailrace.proto.tap.TapsGrpc;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens taps, and logs who has seen what. */
public final class TapService extends TapsGrpc.TapsImplBase {
  private static final Logger LOG = LoggerFactory.getLogger(TapService.class);

  private final Leadership leadership;
  private final Semaphore places = new Semaphore(TapLimits.TAPS_AT_ONCE);

  public TapService(Leadership leadership) {
    this.leadership = leadership;
  }

  @Override
  public void open(TapRequest request, StreamObserver<TapUpdate> reply) {
    ServerCallStreamObserver<TapUpdate> stream = (ServerCallStreamObserver<TapUpdate>) reply;
    // With a handler, answering a caller that has gone is not an error.
    stream.setOnCancelHandler(() -> {});
    if (!places.tryAcquire()) {
      reply.onError(
          Refusals.overLimit(
              TapLimits.TAPS_AT_ONCE + " taps are open, which is the limit; try again later"));
      return;
    }
    Caller caller = Caller.current();
    Thread thread = new Thread(() -> serve(request, caller, stream), "tap");
    thread.setDaemon(true);
    thread.start();
  }

  private void serve(TapRequest request, Caller caller, ServerCallStreamObserver<TapUpdate> reply) {
    try {
      try {
        run(request, caller, reply);
      } finally {
        places.release();
      }
      reply.onCompleted();
    } catch (IOException | InterruptedException | RuntimeException e) {
      reply.onError(Calls.explain(e));
    }
  }

  private void run(TapRequest request, Caller caller, ServerCallStreamObserver<TapUpdate> reply)
      throws IOException, InterruptedException {
    TapLimits.check(request);
    Term term = leadership.term();
    TapTarget target = TapTarget.find(term.store(), request);
    List<String> agents = target.choose(term, request.getAgentsList());
    List<TappedHost> hosts = new ArrayList<>();
    agents.forEach(agent -> hosts.add(new TappedHost(agent, target, request)));
    Tap tap = new Tap(request, hosts, () -> fleetFor(caller), reply);
    String what =
        "%s of %s on %s"
            .formatted(target.component(), target.topology(), String.join(", ", agents));
    LOG.info("{} taps {}", caller.member(), what);
    try {
      tap.run(
          TapStart.newBuilder()
              .setTopology(target.topology())
              .setSink(target.sink())
              .setHosts(target.hosts(term).size()));
    } finally {
      LOG.info("{} was sent {} from {}", caller.member(), Words.count(tap.shown(), "event"), what);
    }
  }

  /** A revocation also ends a tap that is open. */
  private Fleet fleetFor(Caller caller) {
    leadership.admit(caller);
    return leadership.term().fleet();
  }
}
