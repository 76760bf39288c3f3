package io.tailrace.agent.managed;

import io.grpc.Status;
import io.tailrace.agent.runtime.PlanRunner;
import io.tailrace.cluster.FormatException;
import io.tailrace.cluster.Loop;
import io.tailrace.cluster.Rpc;
import io.tailrace.cluster.ZooKeeperClient;
import io.tailrace.console.Commands;
import io.tailrace.proto.cluster.Leader;
import io.tailrace.proto.control.AgentMessage;
import io.tailrace.proto.control.AgentReply;
import io.tailrace.proto.control.ControllerMessage;
import io.tailrace.proto.control.Registration;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import java.util.function.Consumer;
import org.apache.zookeeper.Watcher;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one stream open to the leading controller: reports go up, and requests come down. */
final class ControllerLink implements ControllerStream.Listener, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ControllerLink.class);
  private static final Duration POLL = Duration.ofMillis(200);

  /** Each step sets the time of the next. This makes up for one that fails before it has. */
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(10);

  private final ZooKeeperClient zooKeeper;
  private final Registration registration;
  private final Reporter reporter;
  private final PlanRunner runner;
  private final Consumer<String> onRefused;
  private final Loop loop = new Loop("controller-link", this::step);
  private final Watcher watcher = event -> loop.execute(this::checkLeader);
  private final RedialPauses pauses = new RedialPauses(new Random());

  // The last one known, which outlasts a loss of ZooKeeper.
  private @Nullable Leader leader;
  private long nextDialNanos = System.nanoTime();
  private boolean welcomed;
  private String lastComplaint = "";
  private volatile @Nullable ControllerStream stream;

  ControllerLink(
      ZooKeeperClient zooKeeper,
      Registration registration,
      Reporter reporter,
      PlanRunner runner,
      Consumer<String> onRefused) {
    this.zooKeeper = zooKeeper;
    this.registration = registration;
    this.reporter = reporter;
    this.runner = runner;
    this.onRefused = onRefused;
  }

  void start() {
    zooKeeper.onConnectionChange(() -> loop.execute(this::checkLeader));
    loop.start(LONGEST_PAUSE);
  }

  /** Reports now, if there is news. */
  void wake() {
    loop.wake();
  }

  @Override
  public void close() {
    loop.close();
    hangUp();
  }

  @Override
  public void onMessage(ControllerStream from, ControllerMessage message) {
    if (from != stream) {
      return;
    }
    if (message.getRedialSpreadMillis() > 0) {
      pauses.spreadOver(message.getRedialSpreadMillis());
      zooKeeper.spreadReconnectsOver(Duration.ofMillis(message.getRedialSpreadMillis()));
    }
    if (message.getReportPeriodMillis() > 0) {
      reporter.slowTo(Rpc.reportPeriod(message.getReportPeriodMillis()));
    }
    if (message.hasWelcome()) {
      LOG.info("Registered with the controller at {}", from.address());
      welcomed = true;
      lastComplaint = "";
      pauses.reset();
    }
    if (message.hasWelcome() || message.getReportNow()) {
      reporter.forgetSent();
      step();
    } else if (message.getRequestId() != 0) {
      Requests.answer(message, runner, reply -> loop.execute(() -> send(from, reply)));
    }
  }

  @Override
  public void onEnd(ControllerStream from, Status status) {
    if (from != stream) {
      return;
    }
    hangUp();
    pause();
    String reason = Rpc.reason(status.asException());
    if (status.getCode() == Status.Code.ALREADY_EXISTS
        || status.getCode() == Status.Code.INVALID_ARGUMENT) {
      onRefused.accept(reason);
    } else {
      complain("No link to the controller at " + from.address() + ": " + reason);
    }
  }

  private void send(ControllerStream to, AgentReply reply) {
    if (to == stream) {
      to.send(AgentMessage.newBuilder().setReply(reply));
    }
  }

  private void step() {
    ControllerStream current = stream;
    if (current != null && welcomed && current.isReady()) {
      reporter.due().ifPresent(report -> current.send(AgentMessage.newBuilder().setReport(report)));
      loop.wakeAfter(reporter.pause());
      return;
    }
    long untilDial = nextDialNanos - System.nanoTime();
    if (current == null && untilDial <= 0) {
      findLeader();
      dial();
    }
    loop.wakeAfter(current == null && untilDial > 0 ? Duration.ofNanos(untilDial) : POLL);
  }

  /**
   * A new leader is dialled after a short random pause, however long the last one was. A stream
   * that has reached it already is kept; one from its last term has been ended by that.
   */
  private void checkLeader() {
    Leader known = leader;
    findLeader();
    Leader found = leader;
    ControllerStream current = stream;
    if (known != null
        && found != null
        && !known.equals(found)
        && (current == null || !current.address().equals(Rpc.address(found)))) {
      hangUp();
      pauses.reset();
      pause();
    }
    loop.wake();
  }

  private void findLeader() {
    try {
      zooKeeper
          .watch(zooKeeper.layout().leader(), Leader.parser(), watcher)
          .ifPresent(found -> leader = found);
      if (leader == null) {
        complain("No controller has led this cluster yet; waiting for one");
      }
    } catch (FormatException e) {
      complain(Commands.describe(e));
    } catch (IOException e) {
      LOG.debug("Keeping the last known leader", e);
    }
  }

  private void dial() {
    Leader target = leader;
    if (target == null) {
      return;
    }
    welcomed = false;
    ControllerStream opened =
        new ControllerStream(
            Rpc.address(target), zooKeeper.credentials().sslContextForControllers(), this, loop);
    stream = opened;
    opened.send(
        AgentMessage.newBuilder()
            .setRegistration(registration.toBuilder().addAllFeatures(runner.features())));
  }

  private void pause() {
    nextDialNanos = System.nanoTime() + pauses.next().toNanos();
    loop.wake();
  }

  private void hangUp() {
    ControllerStream current = stream;
    stream = null;
    if (current != null) {
      current.close();
    }
  }

  private void complain(String complaint) {
    if (!complaint.equals(lastComplaint)) {
      LOG.warn("{}", Printable.of(complaint));
      lastComplaint = complaint;
    }
  }
}
