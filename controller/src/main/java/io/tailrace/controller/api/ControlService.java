package io.tailrace.controller.api;

import io.grpc.stub.StreamObserver;
import io.tailrace.controller.identity.Caller;
import io.tailrace.controller.identity.Expiries;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.controller.leader.Term;
import io.tailrace.controller.operate.AgentRecords;
import io.tailrace.controller.operate.Drains;
import io.tailrace.controller.operate.Polls;
import io.tailrace.controller.operate.Sinks;
import io.tailrace.controller.rollout.Differ;
import io.tailrace.proto.cluster.Revision;
import io.tailrace.proto.control.AgentList;
import io.tailrace.proto.control.ApplyRequest;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.control.Completion;
import io.tailrace.proto.control.ControlGrpc;
import io.tailrace.proto.control.DeadLetterRequest;
import io.tailrace.proto.control.DeadLetterResults;
import io.tailrace.proto.control.DeleteRequest;
import io.tailrace.proto.control.Diff;
import io.tailrace.proto.control.DrainRequest;
import io.tailrace.proto.control.ForgetRequest;
import io.tailrace.proto.control.GetPlansRequest;
import io.tailrace.proto.control.GetTopologyRequest;
import io.tailrace.proto.control.History;
import io.tailrace.proto.control.LabelRequest;
import io.tailrace.proto.control.ListAgentsRequest;
import io.tailrace.proto.control.ListTopologiesRequest;
import io.tailrace.proto.control.MuteRequest;
import io.tailrace.proto.control.PauseRequest;
import io.tailrace.proto.control.PlanList;
import io.tailrace.proto.control.RedirectRequest;
import io.tailrace.proto.control.ReleaseRequest;
import io.tailrace.proto.control.ReleaseResults;
import io.tailrace.proto.control.RollBackRequest;
import io.tailrace.proto.control.RolloutProgress;
import io.tailrace.proto.control.StatusRequest;
import io.tailrace.proto.control.SteerRequest;
import io.tailrace.proto.control.TopologyFile;
import io.tailrace.proto.control.TopologyList;
import io.tailrace.proto.control.TopologyRequest;
import io.tailrace.proto.control.WatchRolloutRequest;

/** The controller's end of {@code ctl}. */
public final class ControlService extends ControlGrpc.ControlImplBase {
  private final Calls calls;

  public ControlService(Leadership leadership) {
    this.calls = new Calls(leadership);
  }

  @Override
  public void apply(ApplyRequest request, StreamObserver<RolloutProgress> reply) {
    String author = author();
    calls.follow(reply, (term, watcher) -> term.rollouts().apply(request, author, watcher));
  }

  @Override
  public void rollBack(RollBackRequest request, StreamObserver<RolloutProgress> reply) {
    String author = author();
    calls.follow(reply, (term, watcher) -> term.rollouts().rollBack(request, author, watcher));
  }

  @Override
  public void delete(DeleteRequest request, StreamObserver<RolloutProgress> reply) {
    String author = author();
    calls.follow(reply, (term, watcher) -> term.rollouts().delete(request, author, watcher));
  }

  @Override
  public void watchRollout(WatchRolloutRequest request, StreamObserver<RolloutProgress> reply) {
    calls.follow(reply, (term, watcher) -> term.rollouts().watch(request, watcher));
  }

  @Override
  public void steerRollout(SteerRequest request, StreamObserver<RolloutProgress> reply) {
    String author = author();
    calls.onLeaderThread(reply, term -> term.rollouts().steer(request, author));
  }

  @Override
  public void getRollout(TopologyRequest request, StreamObserver<RolloutProgress> reply) {
    calls.onLeaderThread(reply, term -> term.rollouts().progress(request.getTopology()));
  }

  @Override
  public void getHistory(TopologyRequest request, StreamObserver<History> reply) {
    calls.onLeaderThread(reply, term -> term.rollouts().history(request.getTopology()));
  }

  @Override
  public void getDiff(TopologyFile file, StreamObserver<Diff> reply) {
    calls.onLeaderThread(reply, term -> new Differ(term.parts()).diff(file));
  }

  @Override
  public void getStatus(StatusRequest request, StreamObserver<ClusterStatus> reply) {
    calls.read(reply, term -> Expiries.noteIn(term.overview().status(), term.registry()));
  }

  @Override
  public void listTopologies(ListTopologiesRequest request, StreamObserver<TopologyList> reply) {
    calls.read(
        reply,
        term -> TopologyList.newBuilder().addAllTopologies(term.overview().topologies()).build());
  }

  @Override
  public void getTopology(GetTopologyRequest request, StreamObserver<Revision> reply) {
    calls.read(reply, term -> term.overview().revision(request));
  }

  @Override
  public void listAgents(ListAgentsRequest request, StreamObserver<AgentList> reply) {
    calls.read(reply, term -> term.overview().agents(request.getLabelsMap()));
  }

  @Override
  public void getPlans(GetPlansRequest request, StreamObserver<PlanList> reply) {
    calls.read(reply, term -> term.overview().plans(request.getAgent()));
  }

  @Override
  public void label(LabelRequest request, StreamObserver<AgentList> reply) {
    calls.onLeaderThread(
        reply,
        term -> {
          new AgentRecords(term.parts()).label(request);
          return term.overview().agents(request.getAgentsList());
        });
  }

  @Override
  public void muteAgents(MuteRequest request, StreamObserver<AgentList> reply) {
    String author = author();
    calls.onLeaderThread(
        reply,
        term -> {
          new AgentRecords(term.parts()).mute(request, author);
          return term.overview().agents(request.getAgentsList());
        });
  }

  @Override
  public void forget(ForgetRequest request, StreamObserver<AgentList> reply) {
    String author = author();
    calls.onLeaderThread(
        reply,
        term -> {
          AgentList last = term.overview().agents(request.getAgentsList());
          new AgentRecords(term.parts()).forget(request.getAgentsList(), term.registry(), author);
          return last;
        });
  }

  @Override
  public void drain(DrainRequest request, StreamObserver<Completion> reply) {
    calls.onLeaderThread(reply, term -> new Drains(term.parts()).start(request));
  }

  @Override
  public void getDrain(DrainRequest request, StreamObserver<Completion> reply) {
    calls.onLeaderThread(reply, term -> new Drains(term.parts()).progress(request));
  }

  @Override
  public void pause(PauseRequest request, StreamObserver<Completion> reply) {
    calls.onLeaderThread(reply, term -> new Sinks(term.parts()).pause(request));
  }

  @Override
  public void getPause(PauseRequest request, StreamObserver<Completion> reply) {
    calls.onLeaderThread(reply, term -> new Sinks(term.parts()).pauseProgress(request));
  }

  @Override
  public void redirect(RedirectRequest request, StreamObserver<Completion> reply) {
    calls.onLeaderThread(reply, term -> new Sinks(term.parts()).redirect(request));
  }

  @Override
  public void getRedirect(RedirectRequest request, StreamObserver<Completion> reply) {
    calls.onLeaderThread(reply, term -> new Sinks(term.parts()).redirectProgress(request));
  }

  @Override
  public void release(ReleaseRequest request, StreamObserver<ReleaseResults> reply) {
    calls.read(reply, term -> polls(term).release(request));
  }

  @Override
  public void deadLetters(DeadLetterRequest request, StreamObserver<DeadLetterResults> reply) {
    calls.read(reply, term -> polls(term).deadLetters(request));
  }

  private static Polls polls(Term term) {
    return new Polls(term.store(), term.fleet(), term.overview());
  }

  private static String author() {
    return Caller.current().name();
  }
}
