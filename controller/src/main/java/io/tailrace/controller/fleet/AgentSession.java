package io.tailrace.controller.fleet;

import io.grpc.Status;
import io.grpc.stub.StreamObserver;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.AgentReport;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.proto.control.Registration;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One stream from an agent. It outlasts the stream, as the holder of the latest report. */
public final class AgentSession {
  private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(4);

  private final Registration registration;
  private final StreamObserver<ControllerMessage> stream;
  private final Map<Long, CompletableFuture<AgentReply>> awaited = new ConcurrentHashMap<>();
  private long lastRequestId;
  private volatile @Nullable AgentReport report;
  private volatile long heardNanos = System.nanoTime();
  private volatile boolean connected = true;

  public AgentSession(Registration registration, StreamObserver<ControllerMessage> stream) {
    this.registration = registration;
    this.stream = stream;
  }

  public Registration registration() {
    return registration;
  }

  public boolean isConnected() {
    return connected;
  }

  public Optional<AgentReport> report() {
    return Optional.ofNullable(report);
  }

  /** The age of the latest report. */
  public Duration silence() {
    return Duration.ofNanos(System.nanoTime() - heardNanos);
  }

  /** Fails if the agent does not answer in time. */
  public synchronized CompletableFuture<AgentReply> ask(ControllerMessage.Builder request) {
    long id = ++lastRequestId;
    CompletableFuture<AgentReply> reply = new CompletableFuture<>();
    awaited.put(id, reply);
    send(request.setRequestId(id));
    return reply
        .orTimeout(REPLY_TIMEOUT.toMillis(), TimeUnit.MILLISECONDS)
        .whenComplete((answer, failure) -> awaited.remove(id));
  }

  public void onReply(AgentReply reply) {
    CompletableFuture<AgentReply> waiter = awaited.get(reply.getRequestId());
    if (waiter != null) {
      waiter.complete(reply);
    }
  }

  void onReport(AgentReport latest) {
    heardNanos = System.nanoTime();
    report = latest;
  }

  synchronized void send(ControllerMessage.Builder message) {
    if (connected) {
      stream.onNext(message.build());
    }
  }

  /** Returns whether it was connected. */
  synchronized boolean end(Status why) {
    if (!connected) {
      return false;
    }
    connected = false;
    stream.onError(why.asRuntimeException());
    return true;
  }
}
