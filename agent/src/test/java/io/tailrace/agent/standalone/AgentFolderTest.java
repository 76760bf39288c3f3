package io.tailrace.agent.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.standalone.Origin;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AgentFolderTest {
  @TempDir Path folder;

  @Test
  void agentsOfOneNameWithDifferentFilesKeepTheirOwnState() throws IOException {
    Path first = write("first.conf", 1001, 2001);
    Path second = write("second.conf", 1002, 2001);
    Path sameSource = write("third.conf", 1001, 2002);

    assertThat(run(first)).isEqualTo("first.conf");
    assertThat(run(second)).isEqualTo("second.conf");
    assertThat(run(sameSource)).isEqualTo("third.conf");
    assertThat(run(first)).isEqualTo("first.conf");
  }

  @Test
  void stateFollowsAFileThatIsCopiedOrMovedAndEdited() throws IOException {
    run(write("first.conf", 1001, 2001));
    Path copy = write("copy.conf", 1001, 2001);
    assertThat(run(copy)).isEqualTo("first.conf");

    Files.delete(copy);
    assertThat(run(write("edited.conf", 1001, 2002))).isEqualTo("first.conf");
  }

  @Test
  void stateFollowsALinkToANewRelease() throws IOException {
    Path link = folder.resolve("current.conf");
    run(Files.createSymbolicLink(link, write("release1.conf", 1001, 2001)));
    Files.delete(link);

    assertThat(run(Files.createSymbolicLink(link, write("release2.conf", 1002, 2002))))
        .isEqualTo("release1.conf");
  }

  @Test
  void aDeletedFileLeavesItsStateToNoStrangerAndNoGuessIsMade() throws IOException {
    for (Path file : new Path[] {write("a.conf", 1001, 2001), write("b.conf", 1001, 2002)}) {
      run(file);
    }
    Files.delete(folder.resolve("a.conf"));
    Files.delete(folder.resolve("b.conf"));

    assertThat(run(write("stranger.conf", 1002, 2001))).isEqualTo("stranger.conf");
    assertThat(run(write("either.conf", 1001, 2003))).isEqualTo("either.conf");
    assertThat(run(write("moved.conf", 1001, 2002))).isEqualTo("b.conf");
  }

  @Test
  void aFolderInUseIsNeitherSharedNorTaken() throws IOException {
    Path file = write("first.conf", 1001, 2001);
    run(file);

    try (AgentFolder running = claim(file)) {
      assertThatThrownBy(() -> claim(file))
          .hasMessageContainingAll("already runs", running.path().toString());
      assertThat(run(write("copy.conf", 1001, 2001))).isEqualTo("copy.conf");
    }
  }

  @Test
  void aNewReleaseIsRefusedUntilTheOldOneHasStopped() throws IOException {
    Path link = folder.resolve("current.conf");
    run(Files.createSymbolicLink(link, write("release1.conf", 1001, 2001)));

    try (AgentFolder stopping = claim(link)) {
      Files.delete(link);
      Files.createSymbolicLink(link, write("release2.conf", 1002, 2002));
      assertThatThrownBy(() -> claim(link))
          .hasMessageContainingAll("already runs", stopping.path().toString());
    }

    assertThat(run(link)).isEqualTo("release1.conf");
  }

  @Test
  void aMovedFileIsRefusedUntilItsAgentHasStopped() throws IOException {
    Path file = write("first.conf", 1001, 2001);
    Path edited = write("edited.conf", 1001, 2002);
    run(file);

    try (AgentFolder stopping = claim(file)) {
      for (Path next : new Path[] {Files.move(file, folder.resolve("moved.conf")), edited}) {
        assertThatThrownBy(() -> claim(next))
            .hasMessageContainingAll("already runs", stopping.path().toString());
      }
      assertThat(run(write("stranger.conf", 1002, 2002))).isEqualTo("stranger.conf");
    }

    assertThat(run(edited)).isEqualTo("first.conf");
  }

  @Test
  void stateFromANewerVersionIsRefused() throws IOException {
    Path file = write("first.conf", 1001, 2001);
    try (AgentFolder state = claim(file)) {
      Origin newer = Origin.newBuilder().setFormatVersion(99).build();
      Files.write(state.path().resolve("origin"), newer.toByteArray());
    }

    assertThatThrownBy(() -> claim(file)).hasMessageContaining("format 99");
  }

  private Path write(String name, int sourcePort, int sinkPort) throws IOException {
    return Files.writeString(folder.resolve(name), TestingFlumeFile.relay(sourcePort, sinkPort));
  }

  private AgentFolder claim(Path file) throws IOException {
    return TestingFlumeFile.claim(folder.resolve("state"), TestingFlumeFile.at(file));
  }

  /** Starts and stops an agent. Returns the name of the file that first used its folder. */
  private String run(Path file) throws IOException {
    try (AgentFolder state = claim(file)) {
      state.remember(plan(file));
      Path mark = state.path().resolve("mark");
      if (Files.notExists(mark)) {
        Files.writeString(mark, file.toRealPath().getFileName().toString());
      }
      return Files.readString(mark);
    }
  }

  private static Plan plan(Path file) {
    return TestingFlumeFile.at(file).read().plan();
  }
}
