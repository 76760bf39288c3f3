package io.tailrace.agent.adoption;

import static io.tailrace.agent.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.agent.runtime.AgentRuntime;
import io.tailrace.agent.standalone.StoppedAgent;
import io.tailrace.agent.testing.Folders;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.importer.Importer;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.plan.Planner;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdoptionTest {
  @TempDir private Path folder;
  private Path file;
  private Path log;
  private Path managed;

  @BeforeEach
  void writeTheFlumeFile() throws IOException {
    log = Files.createFile(Files.createDirectory(folder.resolve("logs")).resolve("app.log"));
    managed = folder.resolve("agent");
    file =
        Files.writeString(
            folder.resolve("web.conf"),
            """
            a1.sources = r1
            a1.channels = c1
            a1.sinks = k1
            a1.channels.c1.type = memory
            a1.sources.r1.type = taildir
            a1.sources.r1.channels = c1
            a1.sources.r1.filegroups = g
            a1.sources.r1.filegroups.g = %1$s/logs/app.log
            a1.sources.r1.positionFile = %1$s/positions.json
            a1.sinks.k1.type = file_roll
            a1.sinks.k1.channel = c1
            a1.sinks.k1.sink.directory = %1$s/out
            """
                .formatted(folder));
  }

  @Test
  void aBacklogAndPositionsGoOnUnderOtherNames() throws Exception {
    runStandaloneWithABacklog();

    assertThat(adopt()).contains("journals");
    assertThat(adopt()).contains("Already adopted");

    runManagedUntilAllIsStoredOnce(topology("app: {type: taildir, groups: {g: '%s'}}"));
  }

  @Test
  void anImportGoesOnFromTheBacklog() throws Exception {
    runStandaloneWithABacklog();
    adopt();

    runManagedUntilAllIsStoredOnce(Importer.run("shop", List.of(file), Map.of()).yaml());
  }

  @Test
  void flumesPositionsAreTakenWhereNoStandaloneAgentRan() throws Exception {
    append(10);
    Files.createDirectory(folder.resolve("out"));
    Files.copy(log, folder.resolve("out/by-flume"));
    assertThatThrownBy(this::adopt).hasMessageContainingAll("no position file", "--adopt-home");
    Files.writeString(
        folder.resolve("positions.json"),
        "[{\"inode\":%s,\"pos\":%d,\"file\":\"%s\"}]"
            .formatted(Files.getAttribute(log, "unix:ino"), Files.size(log), log));

    assertThat(adopt()).contains("Flume's positions");

    runManagedUntilAllIsStoredOnce(topology("r1: {type: taildir, paths: ['%s']}"));
  }

  @Test
  void aSourceThatMayBeTheAdoptedOneIsRefusedUntilItSays() throws Exception {
    runStandaloneWithABacklog();
    adopt();

    try (AgentRuntime agent = AgentRuntime.open(managed, "web")) {
      assertThatThrownBy(
              () -> agent.apply(planOf(topology("app: {type: taildir, paths: ['%s']}")), false))
          .hasMessageContaining("'renamedFrom: r1'");
    }
    runManagedUntilAllIsStoredOnce(
        topology("app: {type: taildir, paths: ['%s'], renamedFrom: r1}"));
  }

  @Test
  void anAdoptionThatIsCutShortHoldsPlansBackUntilItIsRunAgain() throws Exception {
    runStandaloneWithABacklog();
    String topology = topology("r1: {type: taildir, paths: ['%s']}");
    assertThatThrownBy(
            () ->
                adopt(
                    () -> {
                      throw new UnknownError("killed");
                    }))
        .hasMessage("killed");

    try (AgentRuntime agent = AgentRuntime.open(managed, "web")) {
      assertThatThrownBy(() -> agent.apply(planOf(topology), false))
          .hasMessageContaining("cut short");
    }
    // As if the next attempt had got one step further.
    try (StoppedAgent old = claim()) {
      old.bequeath(managed.toRealPath());
    }
    adopt();
    runManagedUntilAllIsStoredOnce(topology);
  }

  @Test
  void aRunningAgentOrARefusedJoinLeavesTheStateWhereItIs() throws Exception {
    runStandaloneWithABacklog();
    try (StoppedAgent running = claim()) {
      assertThatThrownBy(this::adopt).hasMessageContainingAll("already runs", running.id());
    }
    assertThatThrownBy(
            () ->
                adopt(
                    () -> {
                      throw new IOException("refused");
                    }))
        .hasMessage("refused");

    try (StoppedAgent old = claim()) {
      assertThat(old.heir()).isEmpty();
      assertThat(old.state()).isPresent();
    }
    assertThat(managed).isDirectoryNotContaining("glob:**/adopt*");
  }

  @Test
  void aRunningFlumeIsFoundByItsCommandLine() throws Exception {
    Process flume =
        new ProcessBuilder(
                "sh",
                "-c",
                "echo; read line",
                "org.apache.flume.node.Application",
                "--name",
                "a1",
                "--conf-file",
                "web.conf")
            .directory(folder.toFile())
            .start();
    try {
      // A process has its command line only some time after its start.
      assertThat(flume.getInputStream().read()).isPositive();
      assertThatThrownBy(this::adopt).hasMessageContaining("still runs, as process " + flume.pid());
    } finally {
      flume.destroyForcibly();
    }
  }

  @Test
  void theCopyBelongsToTheOwnerOfTheAgentsFolderAndNoConfigFilterIsRun() throws Exception {
    Path ran = folder.resolve("ran");
    Path script =
        Files.writeString(folder.resolve("filter"), "#!/bin/sh\ntouch " + ran + "\necho x");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    runStandaloneWithABacklog();
    Files.writeString(
        file,
        """
        a1.configfilters = f
        a1.configfilters.f.type = external
        a1.configfilters.f.command = %s
        a1.sources.r1.headers.g.site = ${f['site']}
        """
            .formatted(script),
        StandardOpenOption.APPEND);
    Files.createDirectory(managed);
    if (System.getProperty("user.name").equals("root")) {
      Files.setAttribute(managed, "unix:uid", 65534);
    }

    adopt();

    assertThat(ran).doesNotExist();
    try (Stream<Path> files = Files.walk(managed)) {
      for (Path each : files.toList()) {
        assertThat(Files.getOwner(each)).as("%s", each).isEqualTo(Files.getOwner(managed));
      }
    }
  }

  /** A paused channel holds all that the source reads. */
  private void runStandaloneWithABacklog() throws Exception {
    append(10);
    try (StoppedAgent old = claim();
        AgentRuntime agent = AgentRuntime.open(old.data(), "web")) {
      Plan.Builder paused = old.plan().toBuilder();
      paused.getChannelsBuilder(0).setPaused(true);
      agent.apply(paused.build(), false);
      eventually(() -> assertThat(backlogOf(agent)).isEqualTo(10));
    }
    // Now the journal alone has those lines' positions.
    Files.deleteIfExists(folder.resolve("positions.json"));
  }

  private void runManagedUntilAllIsStoredOnce(String topology) throws Exception {
    append(5);
    List<String> all = Files.readAllLines(log);
    try (AgentRuntime agent = AgentRuntime.open(managed, "web")) {
      agent.apply(planOf(topology), false);
      eventually(() -> assertThat(stored()).containsAll(all));
      assertThat(agent.report().get(0).getComponentsList())
          .hasSize(2)
          .allSatisfy(component -> assertThat(component.getProblemsList()).isEmpty());
    }
    assertThat(stored()).containsExactlyInAnyOrderElementsOf(all);
    assertThat(managed).isDirectoryNotContaining("glob:**/adopt*");
  }

  private static long backlogOf(AgentRuntime agent) {
    return agent.report().get(0).getComponentsList().stream()
        .mapToLong(component -> component.getMetricsOrDefault(Metric.BACKLOG_EVENTS.label(), 0))
        .max()
        .orElse(0);
  }

  private String topology(String source) {
    return "{name: shop, nodes: {edge: {sources: {%s}, sinks: {store: {type: file_roll, directory: '%s'}}}}}"
        .formatted(source.formatted(log), folder.resolve("out"));
  }

  private static Plan planOf(String yaml) {
    Reading reading = TopologyFiles.readYaml("shop.yaml", yaml);
    assertThat(reading.problems()).isEmpty();
    return Planner.plan(reading.topology().orElseThrow(), node -> "127.0.0.1")
        .values()
        .iterator()
        .next();
  }

  private String adopt() throws IOException {
    return adopt(() -> {});
  }

  private String adopt(Adoption.Joining joining) throws IOException {
    return Adoption.run(file, Optional.empty(), folder.resolve("standalone"), managed, joining);
  }

  private StoppedAgent claim() throws IOException {
    return StoppedAgent.claim(file, "a1", folder.resolve("standalone"));
  }

  private void append(int lines) throws IOException {
    int first = Files.readAllLines(log).size();
    Files.write(
        log,
        IntStream.range(first, first + lines).mapToObj(number -> "line " + number).toList(),
        StandardOpenOption.APPEND);
  }

  private List<String> stored() throws IOException {
    return Folders.lines(folder.resolve("out"), "");
  }
}
