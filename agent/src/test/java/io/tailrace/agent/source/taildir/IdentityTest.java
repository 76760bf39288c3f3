package io.tailrace.agent.source.taildir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IdentityTest extends RigTest {
  private String banner(int lines) {
    return rig.expect(IntStream.range(0, lines).mapToObj(n -> "#banner line " + n).toList());
  }

  @ParameterizedTest
  @CsvSource({"50, 0", "100, 0", "150, 0", "50, 500", "100, 500", "150, 500"})
  void anotherFileOnAReusedInodeIsReadFromItsFirstByte(int lines, int bannerLines)
      throws IOException {
    rig.append("a.log", banner(bannerLines) + rig.lines(100));
    rig.run();
    rig.stop();
    rig.move("a.log", "b.log");
    rig.overwrite("b.log", banner(bannerLines) + rig.lines(lines));
    rig.run();
    rig.settle();
    assertThat(rig.stored()).isEqualTo(rig.written);
    assertThat(rig.gaps()).singleElement().asString().contains("a.log", "agent was stopped");
  }

  @Test
  void anUnselectedFileOnTheInodeOfAnEmptyLogIsNotRead() throws IOException {
    rig.append("a.log", "");
    rig.run();
    rig.stop();
    rig.move("a.log", "passwords");
    rig.append("passwords", "secret\n");
    rig.run();
    rig.settle();
    assertThat(rig.stored()).isEmpty();
  }

  @Test
  void identicalFilesAreEachStored() throws IOException {
    for (String name : List.of("a.log", "a-1.log", "a-2.log", "b.log")) {
      rig.append(name, rig.expect(List.of("done")));
    }
    rig.run();
    rig.delete("b.log");
    rig.append("c.log", rig.expect(List.of("done")));
    rig.settle();
    rig.append("b.log", rig.expect(List.of("done")));
    rig.assertAllOnce();
  }

  @Test
  void filesWithOneLongHeaderAreEachStored() throws IOException {
    rig.start();
    for (String name : List.of("a.log", "b.log", "a-2.log", "a-20270102.log")) {
      rig.append(name, banner(1000));
      rig.ship();
      rig.log(name, 3);
      rig.ship();
    }
    rig.assertAllOnce();
  }

  @Test
  void aFileThatGrowsByteByByteAcrossRestartsIsOneFile() throws IOException {
    rig.append("a.log", "");
    for (char character : rig.lines(3).toCharArray()) {
      rig.run();
      rig.append("a.log", String.valueOf(character));
    }
    rig.assertAllOnceInOrder();
  }

  @ParameterizedTest
  @CsvSource({"100, 0", "150, 0", "100, 500", "150, 500"})
  void aFileRewrittenBetweenTwoPollsIsReadAgainFromItsStart(int lines, int bannerLines)
      throws IOException {
    rig.append("a.log", banner(bannerLines) + rig.lines(100));
    rig.run();
    rig.overwrite("a.log", banner(bannerLines) + rig.lines(lines));
    rig.age("a.log", -1000);
    rig.shipAfter(1);
    rig.settle();
    assertThat(rig.stored()).isEqualTo(rig.written);
    assertThat(rig.gaps()).singleElement().asString().contains("a.log", "truncated");
  }

  @Test
  void aFileReplacedByALongerVersionOfItselfGoesOn() throws IOException {
    rig.log("a.log", 10);
    rig.run();
    rig.copy("a.log", ".a.log.part");
    rig.log(".a.log.part", 10);
    rig.move(".a.log.part", "a.log");
    rig.assertAllOnceInOrder();
  }

  @Test
  void hardLinksAreOneFile() throws IOException {
    rig.log("a.log", 10);
    Files.createLink(rig.path("b.log"), rig.path("a.log"));
    rig.run();
    rig.log("b.log", 10);
    rig.ship();
    rig.delete("a.log");
    rig.log("b.log", 10);
    rig.run();
    rig.assertAllOnceInOrder();
  }

  @ParameterizedTest
  @CsvSource({"current.log, false", "*.log, false", "current.log, true", "*.log, true"})
  void aLinkIsRepointedWhileItsOldTargetHasUnreadLines(String glob, boolean stopped)
      throws IOException {
    rig.paths(glob);
    rig.log("a.log", 10);
    Files.createSymbolicLink(rig.path("current.log"), Path.of("a.log"));
    rig.run();
    if (stopped) {
      rig.stop();
    }
    rig.log("a.log", 10);
    rig.delete("current.log");
    Files.createSymbolicLink(rig.path("current.log"), Path.of("b.log"));
    if (stopped) {
      rig.start();
    }
    rig.ship();
    assertThat(rig.problems()).as("problems while the link dangles").isEmpty();
    rig.log("b.log", 10);
    rig.assertAllOnceInOrder();
  }

  @Test
  void aLinksTargetIsRotatedInItsOwnFolder() throws IOException {
    rig.paths("containers/*.log");
    rig.log("pods/web/0.log", 10);
    Files.createDirectory(rig.path("containers"));
    Files.createSymbolicLink(rig.path("containers/web.log"), Path.of("../pods/web/0.log"));
    rig.run();
    rig.stop();
    rig.log("pods/web/0.log", 10);
    rig.compress("pods/web/0.log", "pods/web/0.log.20270102-100000.gz");
    rig.log("pods/web/0.log.20270102-110000", 10);
    rig.log("pods/web/0.log", 10);
    rig.run();
    rig.assertAllOnce();
    assertThat(rig.journal.events)
        .allMatch(event -> event.headers().get("file").endsWith("containers/web.log"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void filesResumeUnderAnotherDeviceAndOtherInodes(boolean newInodes) throws IOException {
    List<String> names = List.of("a.log", "b.log", "c.log");
    for (String name : names) {
      rig.log(name, 5);
    }
    rig.run();
    rig.stop();
    rig.disk.renumber = id -> "another device " + id;
    for (String name : names) {
      rig.log(name, 5);
      if (newInodes) {
        rig.copy(name, "restored");
        rig.move("restored", name);
      }
    }
    rig.run();
    rig.assertAllOnce();
  }

  @Test
  void filesOnADiskThatIsMountedLateAreNotReadAgain() throws IOException {
    rig.paths("mnt/disk/*.log");
    rig.log("mnt/disk/a.log", 5);
    rig.log("mnt/disk/b.log", 5);
    rig.run();
    rig.stop();
    rig.move("mnt", ".unmounted");
    rig.run();
    rig.settle();
    rig.log(".unmounted/disk/a.log", 5);
    rig.move(".unmounted", "mnt");
    rig.settle();
    assertThat(rig.stored()).containsExactlyInAnyOrderElementsOf(rig.written);
  }
}
