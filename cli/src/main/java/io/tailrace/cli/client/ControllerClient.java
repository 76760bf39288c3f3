package io.tailrace.cli.client;

import com.google.common.util.concurrent.Uninterruptibles;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.Rpc;
import io.tailrace.console.CommandException;
import io.tailrace.console.Commands;
import io.tailrace.proto.control.AgentList;
import io.tailrace.proto.control.ClusterStatus;
import io.tailrace.proto.control.ControlGrpc;
import io.tailrace.proto.control.ControlGrpc.ControlBlockingStub;
import io.tailrace.proto.control.DeadLetterRequest;
import io.tailrace.proto.control.DeadLetterResults;
import io.tailrace.proto.control.ListAgentsRequest;
import io.tailrace.proto.control.ListTopologiesRequest;
import io.tailrace.proto.control.StatusRequest;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.jspecify.annotations.Nullable;

/**
 * Calls the controller that a context file names, or the leader that it points to. Every failure is
 * a {@link CommandException}. For one thread at a time.
 */
public final class ControllerClient implements AutoCloseable {
  private static final Duration CALL_TIMEOUT = Duration.ofSeconds(6);
  private static final Duration ELECTION_PATIENCE = Duration.ofSeconds(3);
  private static final Duration RETRY_PAUSE = Duration.ofMillis(100);

  // Held, because java.util.logging forgets the level of a logger that nothing refers to.
  private static final Logger GRPC_LOG = Logger.getLogger("io.grpc");

  private final Supplier<Path> contextFile;
  private String address = "";
  private @Nullable ManagedChannel channel;

  /** Connects at the first call. After a failure it reads the file again. */
  public ControllerClient(Path contextFile) {
    this(() -> contextFile);
  }

  ControllerClient(Supplier<Path> contextFile) {
    this.contextFile = contextFile;
    GRPC_LOG.setLevel(Level.OFF);
  }

  public ClusterStatus status() {
    return call(stub -> stub.getStatus(StatusRequest.getDefaultInstance()));
  }

  public AgentList agents() {
    return call(stub -> stub.listAgents(ListAgentsRequest.getDefaultInstance()));
  }

  public DeadLetterResults deadLetters(DeadLetterRequest request) {
    return call(stub -> stub.deadLetters(request));
  }

  /** Makes a call with one reply. */
  public <T> T call(Function<ControlBlockingStub, T> call) {
    return onLeader(stub -> call.apply(stub.withDeadlineAfter(CALL_TIMEOUT)));
  }

  /** Opens a stream and hands over each message, for however long it lasts. */
  public <T> void stream(Function<ControlBlockingStub, Iterator<T>> call, Consumer<T> each) {
    // A stream has no deadline, so a call that has one first finds out whether anyone answers.
    call(stub -> stub.listTopologies(ListTopologiesRequest.getDefaultInstance()));
    try {
      call.apply(stub()).forEachRemaining(each);
    } catch (StatusRuntimeException e) {
      throw explain(e);
    }
  }

  @Override
  public void close() {
    if (channel != null) {
      channel.shutdownNow();
      channel = null;
    }
  }

  private <T> T onLeader(Function<ControlBlockingStub, T> call) {
    long deadline = System.nanoTime() + ELECTION_PATIENCE.toNanos();
    while (true) {
      try {
        return call.apply(stub());
      } catch (StatusRuntimeException e) {
        Metadata trailers = e.getTrailers();
        String leader = trailers == null ? null : trailers.get(Rpc.LEADER);
        if (leader == null || System.nanoTime() - deadline > 0) {
          throw explain(e);
        } else if (leader.isEmpty() || leader.equals(address)) {
          Uninterruptibles.sleepUninterruptibly(RETRY_PAUSE);
        } else {
          dial(leader);
        }
      }
    }
  }

  private ControlBlockingStub stub() {
    return ControlGrpc.newBlockingStub(channel == null ? dial(configuredAddress()) : channel);
  }

  private ManagedChannel dial(String target) {
    close();
    address = target;
    channel = Rpc.dial(target);
    return channel;
  }

  private String configuredAddress() {
    try {
      return ContextFile.read(contextFile.get()).controller();
    } catch (IOException e) {
      String reason = "cannot read the context: " + Commands.describe(e);
      // ctl up takes the file away while it is stopped.
      if (!address.isEmpty()) {
        throw unreachable(reason, e);
      }
      String hint = e instanceof NoSuchFileException ? ". Is the controller running?" : "";
      throw new CommandException("cannot reach the controller: " + reason + hint, e);
    }
  }

  private CommandException explain(StatusRuntimeException e) {
    return switch (e.getStatus().getCode()) {
      case INVALID_ARGUMENT, NOT_FOUND, FAILED_PRECONDITION, RESOURCE_EXHAUSTED ->
          new CommandException(Rpc.reason(e), e);
      case ABORTED -> new BusyException(Rpc.reason(e), e);
      case DEADLINE_EXCEEDED -> unreachable("no answer in " + CALL_TIMEOUT.toSeconds() + "s", e);
      case UNAVAILABLE, CANCELLED -> unreachable(Rpc.reason(e), e);
      default -> new CommandException("the controller at " + address + ": " + Rpc.reason(e), e);
    };
  }

  private UnreachableException unreachable(String reason, Throwable cause) {
    close();
    return new UnreachableException(
        "cannot reach the controller at " + address + ": " + reason, cause);
  }
}
