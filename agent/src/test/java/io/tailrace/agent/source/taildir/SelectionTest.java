package io.tailrace.agent.source.taildir;

import static io.tailrace.topology.component.TaildirSourceType.EXCLUDE;
import static io.tailrace.topology.component.TaildirSourceType.FILE_HEADER;
import static io.tailrace.topology.component.TaildirSourceType.GROUPS;
import static io.tailrace.topology.component.TaildirSourceType.GROUP_HEADERS;
import static io.tailrace.topology.component.TaildirSourceType.HEADERS;
import static io.tailrace.topology.component.TaildirSourceType.HOST_HEADER;
import static io.tailrace.topology.component.TaildirSourceType.IGNORE_OLDER_THAN;
import static io.tailrace.topology.component.TaildirSourceType.START_AT;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.source.taildir.file.PathText;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SelectionTest extends RigTest {
  @Test
  void foldersAreFoundWhenTheyAppearAndAppearAgain() throws IOException {
    rig.paths("logs/*/app.log");
    rig.run();
    assertThat(rig.notices()).singleElement().asString().contains("no file matches", "logs/*/app");
    assertThat(rig.problems()).isEmpty();
    rig.log("logs/x/app.log", 10);
    rig.ship();
    assertThat(rig.stored()).hasSize(10);
    assertThat(rig.notices()).isEmpty();
    rig.delete("logs/x/app.log");
    rig.delete("logs/x");
    rig.log("logs/x/app.log", 20);
    rig.assertAllOnceInOrder();
  }

  @Test
  void onlyRegularFilesAreReadAndLinksCannotLoop() throws Exception {
    rig.paths("**/*.log");
    rig.log("folder.log/deep/a.log", 10);
    Files.createSymbolicLink(rig.path("folder.log/deep/up"), Path.of("../.."));
    Files.createSymbolicLink(rig.path("self.log"), Path.of("self.log"));
    Files.createSymbolicLink(rig.path("device.log"), Path.of("/dev/zero"));
    assertThat(new ProcessBuilder("mkfifo", rig.path("pipe.log").toString()).start().waitFor())
        .isZero();
    try (ServerSocketChannel socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      socket.bind(UnixDomainSocketAddress.of(rig.path("s.log")));
      rig.run();
      rig.assertAllOnce();
    }
    assertThat(rig.problems()).isEmpty();
  }

  @Test
  void excludedAndHiddenFilesAreLeftOut() throws IOException {
    rig.paths("**");
    rig.setList(EXCLUDE, List.of("*debug*", rig.root + "/private/**"));
    rig.log("x/a.log", 1);
    for (String name : List.of("x/debug.log", "private/a.log", "x/.a.log.swp", ".snapshot/a")) {
      rig.append(name, "left out\n");
    }
    rig.disk.denied.add(rig.path("private"));
    rig.run();
    rig.assertAllOnce();
    assertThat(rig.problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"%E6%97%A5%E5%BF%97%20%25%3F%0A", "%C8%D5%D6%BE"})
  void namesMayHoldAnyBytes(String encoded) throws IOException {
    rig.paths("日志/*.log");
    Path folder = Files.createDirectory(PathText.resolve(rig.root, "日志"));
    Path file = PathText.decode(PathText.encode(folder) + "/" + encoded + ".log");
    String first = rig.lines(10);
    Files.writeString(file, first);
    rig.run();
    rig.stop();
    Files.writeString(file, first + rig.lines(10));
    Files.move(file, PathText.decode(PathText.encode(file) + ".1"));
    rig.run();
    rig.assertAllOnceInOrder();
    assertThat(rig.journal.events.get(0).headers().get("file")).startsWith(rig.root + "/日志/");
  }

  @ParameterizedTest
  @ValueSource(strings = {"b/app.log", "b"})
  void anUnreadableFileIsReportedAndCatchesUp(String denied) throws IOException {
    rig.paths("*/app.log");
    rig.log("b/app.log", 10);
    rig.run();
    rig.disk.denied.addAll(List.of(rig.path(denied), rig.path("c/app.log")));
    for (String folder : List.of("a", "b", "c")) {
      rig.log(folder + "/app.log", 10);
    }
    rig.run();
    rig.settle();
    assertThat(rig.stored()).hasSize(20);
    assertThat(rig.problems())
        .allMatch(problem -> problem.contains("permission denied"))
        .anyMatch(problem -> problem.contains(rig.path(denied).toString()))
        .anyMatch(problem -> problem.contains("c/app.log"));
    rig.disk.denied.clear();
    rig.assertAllOnce();
    assertThat(rig.problems()).isEmpty();
  }

  @Test
  void startingAtTheEndAppliesOnceAndNeverInMidLine() throws IOException {
    rig.set(START_AT, "end");
    rig.append("a.log", "old\nhalf");
    rig.append("b.log", "old\nlong unfinished");
    rig.age("b.log", Duration.ofHours(1).toMillis());
    rig.run();
    rig.stop();
    rig.append("a.log", " and half\n");
    rig.append("b.log", "\nnew\n");
    rig.append("c.log", "later file\n");
    rig.run();
    assertThat(rig.stored()).containsExactlyInAnyOrder("half and half", "new", "later file");
  }

  @Test
  void anOldFileThatGrowsShipsOnlyItsNewLines() throws IOException {
    rig.set(IGNORE_OLDER_THAN, "1h");
    rig.append("old.log", "old\n");
    rig.age("old.log", Duration.ofHours(2).toMillis());
    rig.log("fresh.log", 10);
    rig.journal.full = true;
    rig.run();
    rig.log("old.log", 10);
    rig.pass(Duration.ofHours(5).toMillis());
    rig.journal.full = false;
    rig.run();
    rig.assertAllOnce();
  }

  @Test
  void editingPathsNeitherRereadsNorForgets() throws IOException {
    rig.log("a.log", 10);
    rig.log("b.log", 10);
    rig.run();
    rig.paths("a.*");
    rig.log("b.log", 10);
    rig.run();
    rig.shipAfter(Duration.ofDays(30).toMillis());
    assertThat(rig.stored()).hasSize(20);
    rig.paths("*");
    rig.run();
    rig.assertAllOnce();
  }

  @Test
  void onlyFilesThatANewPatternAddsStartAtTheirEnd() throws IOException {
    rig.set(START_AT, "end");
    rig.append("a.txt", "old\n");
    rig.run();
    rig.stop();
    rig.log("new.log", 10);
    rig.paths("*");
    rig.run();
    rig.log("a.txt", 10);
    rig.assertAllOnce();
  }

  @Test
  void headersNameTheHostAndTheFileAsItWasSelected() throws IOException {
    rig.setMap(HEADERS, Map.of("app", "shop"));
    rig.log("a.log", 1);
    rig.run();
    rig.log("a.log", 1);
    rig.move("a.log", "a.log.1");
    rig.ship();
    assertThat(rig.journal.events)
        .extracting(MemoryJournal.Event::headers)
        .hasSize(2)
        .containsOnly(Map.of("host", "web-1", "app", "shop", "file", rig.root + "/a.log"));
  }

  @Test
  void fileGroupsMatchByExpressionAndCarryTheirOwnHeaders() throws IOException {
    rig.paths();
    rig.setMap(GROUPS, Map.of("g1", rig.root + "/a\\d+\\.log", "g2", rig.root + "/b.*"));
    rig.setMap(GROUP_HEADERS, Map.of("g1.kind", "first"));
    rig.set(HOST_HEADER, "");
    rig.set(FILE_HEADER, "");
    rig.append("a12.log", "a\n");
    rig.append("a12.log.txt", "no\n");
    rig.append("b", "b\n");
    rig.run();
    assertThat(rig.journal.events)
        .extracting(event -> event.text() + event.headers())
        .containsExactlyInAnyOrder("a{kind=first}", "b{}");
  }
}
