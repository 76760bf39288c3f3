package io.tailrace.agent.standalone;

import static io.tailrace.agent.standalone.TestingFlumeFile.relay;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.runtime.PlanRefusedException;
import io.tailrace.agent.runtime.PlanRunner;
import io.tailrace.proto.plan.Plan;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReloaderTest {
  private static final Duration TICK = Duration.ofMillis(250);

  @TempDir Path folder;
  private final List<Plan> applied = new ArrayList<>();
  private boolean portTaken;
  private Duration now = Duration.ZERO;
  private Path path;
  private ConfFile file;
  private AgentFolder state;
  private Reloader reloader;

  @AfterEach
  void release() throws IOException {
    state.close();
  }

  @Test
  void aFileThatIsWrittenSlowlyIsAppliedOnlyWhenWhole() throws IOException {
    start(relay(1001, 2001));
    String whole = relay(1002, 2002);

    for (int length = 0; length < whole.length(); length++) {
      edit(whole.substring(0, length), Reloader.SETTLING_IF_CUT_SHORT);
      assertThat(applied).as("after %d characters", length).isEmpty();
    }
    edit(whole, Duration.ofSeconds(1));

    assertThat(applied).containsExactly(file.read().plan());
  }

  @Test
  void aLastSettingThatStaysAwayWasRemovedOnPurpose() throws IOException {
    start(relay(1001, 2001));

    edit(relay(1001, 2001).replaceAll(".*batch-size.*\n", ""), Duration.ofSeconds(12));

    assertThat(applied).containsExactly(file.read().plan());
  }

  @Test
  void aSourceThatIsStillListedIsNotStoppedForLackOfSettings() throws IOException {
    String listed = relay(1001, 2001).replace("sources = in", "sources = in more");
    start(
        listed
            + "a1.sources.more.type = netcat\na1.sources.more.channels = queue\n"
            + "a1.sources.more.bind = 127.0.0.1\na1.sources.more.port = 1002\n");

    edit(listed, Duration.ofMinutes(1));
    assertThat(applied).isEmpty();

    edit(relay(1001, 2001), Duration.ofMinutes(1));
    assertThat(applied).containsExactly(file.read().plan());
  }

  @Test
  void aRefusedPlanIsTriedUntilItIsTakenOrTheFileChanges() throws IOException {
    start(relay(1001, 2001));
    portTaken = true;
    edit(relay(1002, 2001), Duration.ofMinutes(1));
    portTaken = false;
    pass(Reloader.RETRY_PAUSE);
    assertThat(applied).containsExactly(file.read().plan());

    portTaken = true;
    edit(relay(1003, 2001), Duration.ofMinutes(1));
    portTaken = false;
    Files.delete(path);
    pass(Duration.ofMinutes(1));
    assertThat(applied).hasSize(1);
  }

  private void start(String content) throws IOException {
    path = Files.writeString(folder.resolve("agent.conf"), content);
    file = TestingFlumeFile.at(path);
    state = TestingFlumeFile.claim(folder.resolve("state"), file);
    reloader = new Reloader(file, content, file.read(), runnerThatOnlyApplies(), state);
  }

  private PlanRunner runnerThatOnlyApplies() {
    return (PlanRunner)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {PlanRunner.class},
            (runner, method, arguments) -> {
              if (portTaken) {
                throw new PlanRefusedException("in", "the port is in use");
              }
              applied.add((Plan) arguments[0]);
              return null;
            });
  }

  private void edit(String content, Duration thenWait) throws IOException {
    Files.writeString(path, content);
    pass(thenWait);
  }

  private void pass(Duration time) {
    for (Duration end = now.plus(time); now.compareTo(end) < 0; ) {
      now = now.plus(TICK);
      reloader.poll(now);
    }
  }
}
