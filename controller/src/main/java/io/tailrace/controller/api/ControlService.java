package io.tailrace.controller.api;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;
import io.tailrace.console.Commands;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.controller.leader.Term;
import io.tailrace.controller.rollout.RolloutWatcher;
import io.tailrace.controller.status.Overview;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.control.AgentList;
import io.tailrace.proto.control.ApplyRequest;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.control.ControlGrpc;
import io.tailrace.proto.control.DeadLetterRequest;
import io.tailrace.proto.control.DeadLetterResults;
import io.tailrace.proto.control.DeleteRequest;
import io.tailrace.proto.control.GetPlansRequest;
import io.tailrace.proto.control.GetTopologyRequest;
import io.tailrace.proto.control.ListAgentsRequest;
import io.tailrace.proto.control.ListTopologiesRequest;
import io.tailrace.proto.control.PlanList;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.proto.control.StatusRequest;
import io.tailrace.proto.control.TopologyList;
import io.tailrace.proto.control.WatchRolloutRequest;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The controller's end of {@code ctl}. */
public final class ControlService extends ControlGrpc.ControlImplBase {
  private static final Logger LOG = LoggerFactory.getLogger(ControlService.class);

  private interface Query<T> {
    T ask(Term term) throws IOException;
  }

  private final Leadership leadership;

  public ControlService(Leadership leadership) {
    this.leadership = leadership;
  }

  @Override
  public void apply(ApplyRequest request, StreamObserver<RolloutProgress> reply) {
    follow(reply, (term, watcher) -> term.rollouts().apply(request, watcher));
  }

  @Override
  public void delete(DeleteRequest request, StreamObserver<RolloutProgress> reply) {
    follow(reply, (term, watcher) -> term.rollouts().delete(request, watcher));
  }

  @Override
  public void watchRollout(WatchRolloutRequest request, StreamObserver<RolloutProgress> reply) {
    follow(reply, (term, watcher) -> term.rollouts().watch(request, watcher));
  }

  @Override
  public void getStatus(StatusRequest request, StreamObserver<ClusterStatus> reply) {
    answer(reply, term -> overview(term).status());
  }

  @Override
  public void listTopologies(ListTopologiesRequest request, StreamObserver<TopologyList> reply) {
    answer(
        reply,
        term -> TopologyList.newBuilder().addAllTopologies(overview(term).topologies()).build());
  }

  @Override
  public void getTopology(GetTopologyRequest request, StreamObserver<Revision> reply) {
    answer(reply, term -> overview(term).revision(request.getTopology()));
  }

  @Override
  public void listAgents(ListAgentsRequest request, StreamObserver<AgentList> reply) {
    answer(reply, term -> overview(term).agents());
  }

  @Override
  public void getPlans(GetPlansRequest request, StreamObserver<PlanList> reply) {
    answer(reply, term -> overview(term).plans(request.getAgent()));
  }

  @Override
  public void deadLetters(DeadLetterRequest request, StreamObserver<DeadLetterResults> reply) {
    answer(
        reply,
        term ->
            DeadLetterCalls.ask(term.fleet(), overview(term).holders(request.getAgent()), request));
  }

  private interface Following {
    void begin(Term term, RolloutWatcher watcher) throws IOException;
  }

  private void follow(StreamObserver<RolloutProgress> reply, Following following) {
    RolloutWatcher watcher = new RolloutWatcher((ServerCallStreamObserver<RolloutProgress>) reply);
    leadership.submit(term -> following.begin(term, watcher), e -> reply.onError(explain(e)));
  }

  private <T> void answer(StreamObserver<T> reply, Query<T> query) {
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

  private static Overview overview(Term term) {
    return new Overview(term.store(), term.fleet(), term.nodes());
  }

  private static StatusRuntimeException explain(Exception e) {
    if (e instanceof StatusRuntimeException refusal) {
      return refusal;
    } else if (e instanceof IOException) {
      return Status.UNAVAILABLE.withDescription(Commands.describe(e)).asRuntimeException();
    }
    LOG.error("Internal error in a request", e);
    return Status.INTERNAL.withDescription("internal error: " + e).asRuntimeException();
  }
}
