package io.tailrace.controller.api;

import io.grpc.stub.StreamObserver;
import io.tailrace.controller.diagnosis.Diagnoses;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.proto.why.Explanation;
import io.tailrace.proto.why.WhyGrpc;
import io.tailrace.proto.why.WhyRequest;

/** The controller's end of {@code ctl why}. */
public final class WhyService extends WhyGrpc.WhyImplBase {
  private final Calls calls;

  public WhyService(Leadership leadership) {
    calls = new Calls(leadership);
  }

  @Override
  public void getExplanation(WhyRequest request, StreamObserver<Explanation> reply) {
    calls.read(reply, term -> new Diagnoses(term).explain(request.getSubject()));
  }
}
