package io.tailrace.controller.api;

import io.grpc.stub.StreamObserver;
import io.tailrace.controller.identity.Expiries;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.controller.status.Digests;
import io.tailrace.controller.status.Overview;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.flow.ClusterFlow;
import io.tailrace.proto.flow.DigestRequest;
import io.tailrace.proto.flow.FlowGrpc;
import io.tailrace.proto.flow.FlowRequest;
import io.tailrace.proto.flow.StatusDigest;

/** The controller's end of {@code ctl status}, {@code ctl top} and {@code ctl graph}. */
public final class FlowService extends FlowGrpc.FlowImplBase {
  private final Calls calls;

  public FlowService(Leadership leadership) {
    calls = new Calls(leadership);
  }

  @Override
  public void getFlow(FlowRequest request, StreamObserver<ClusterFlow> reply) {
    calls.read(reply, term -> term.flows().flow(request));
  }

  @Override
  public void getDigest(DigestRequest request, StreamObserver<StatusDigest> reply) {
    calls.read(
        reply,
        term -> {
          Overview overview = term.overview();
          ClusterStatus status = Expiries.noteIn(overview.status(request), term.registry());
          return request.getWhole()
              ? Digests.whole(status)
              : Digests.folded(status, overview::isGroup);
        });
  }
}
