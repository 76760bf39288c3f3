package io.tailrace.cli.demo;

import static io.tailrace.cli.demo.NumberedLog.line;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TallyTest {
  @TempDir Path logs;
  @TempDir Path stored;

  @Test
  void theRotatedLogItselfIsExact() throws IOException {
    NumberedLog log = new NumberedLog(logs, 10);
    log.append(10);
    log.append(25);

    assertThat(new Tally(new LocalStore(logs), log).update())
        .isEqualTo(new Tally.Result(35, 0, 0, 0, 0))
        .matches(Tally.Result::exact);
    assertThat(log.rotations()).isEqualTo(3);
    assertThat(logs.toFile().list())
        .containsExactlyInAnyOrder("app.log", "app-1.log", "app-2.log", "app-3.log");
  }

  @Test
  void countsEachKindOfDifferenceAndReadsEachFileOnce() throws IOException {
    NumberedLog log = new NumberedLog(logs, 10);
    log.append(4);
    Files.write(stored.resolve("a"), List.of(line(0), line(1), line(2) + "x", line(4), ""));
    Files.write(Files.createDirectory(stored.resolve("hour")).resolve("b"), List.of(line(1)));
    Files.write(stored.resolve(".open"), List.of(line(3)));
    Files.write(stored.resolve("open.tmp"), List.of(line(3)));
    Tally tally = new Tally(new LocalStore(stored), log);

    assertThat(tally.update()).isEqualTo(new Tally.Result(4, 2, 1, 3, 2));

    Files.move(stored.resolve(".open"), stored.resolve("c"));
    assertThat(tally.update()).isEqualTo(new Tally.Result(4, 1, 1, 3, 1));
  }

  @Test
  void anyDifferenceIsInexact() {
    assertThat(
            List.of(
                new Tally.Result(9, 1, 0, 0, 0),
                new Tally.Result(9, 0, 1, 0, 0),
                new Tally.Result(9, 0, 0, 1, 0),
                new Tally.Result(9, 0, 0, 0, 1)))
        .noneMatch(Tally.Result::exact);
  }
}
