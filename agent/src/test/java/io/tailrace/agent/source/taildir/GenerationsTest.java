package io.tailrace.agent.source.taildir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Generations that are many, alike, or never seen under the name that the program writes to. */
class GenerationsTest extends RigTest {
  private static final long HOUR = Duration.ofHours(1).toMillis();

  @ParameterizedTest
  @CsvSource({"app.log, app.log.%d.gz", "app.log*, app.log.%d.gz", "app.log*, app.log.9%03d.gz"})
  void compressingAHundredGenerationsStoresNothingAgain(String glob, String form)
      throws IOException {
    rig.paths(glob);
    rig.start();
    for (int number = 1; number <= 100; number++) {
      write("app.log", rig.lines(3));
      rig.shipAfter(250);
      rig.move("app.log", "app.log." + number);
    }
    rig.ship();
    for (int number = 1; number <= 100; number++) {
      rig.compress("app.log." + number, form.formatted(number));
    }
    rig.assertAllOnce();
  }

  @ParameterizedTest
  @CsvSource({"app.log, app-%d.log.gz", "app.log, app.%d.log.gz", "app*, app-%d.log.gz"})
  void numberedArchivesOfALogThatWasEmptyAtTheStopAreRead(String glob, String form)
      throws IOException {
    rig.paths(glob);
    write("app.log", "");
    rig.run();
    rig.stop();
    rig.pass(HOUR);
    for (int number = 1; number <= 3; number++) {
      write("app.log", rig.lines(5));
      rig.compress("app.log", form.formatted(number));
    }
    write("app.log", rig.lines(5));
    rig.run();
    rig.assertAllOnce();
  }

  @ParameterizedTest
  @CsvSource({"app-%d.log.gz, 0", "app.%d.log.gz, 0", "app-%d.log, 1"})
  void theSurvivorsOfMoreRotationsThanAreKeptAreRead(String form, int rotationsSeen)
      throws IOException {
    rig.paths("app.log");
    write("app.log", rig.lines(5));
    rig.run();
    for (int number = 0; number < rotationsSeen; number++) {
      rig.move("app.log", form.formatted(number));
      write("app.log", rig.lines(5));
      rig.ship();
    }
    rig.stop();
    rig.pass(HOUR);
    rig.move("app.log", ".expired");
    for (int number = 7; number <= 9; number++) {
      write("app.log", rig.lines(5));
      if (form.endsWith(".gz")) {
        rig.compress("app.log", form.formatted(number));
      } else {
        rig.move("app.log", form.formatted(number));
      }
    }
    write("app.log", rig.lines(5));
    rig.delete(".expired");
    rig.run();
    rig.settle();
    assertThat(rig.stored()).containsExactlyInAnyOrderElementsOf(rig.written);
    assertThat(rig.gaps()).singleElement().asString().contains("app.log", "agent was stopped");
  }

  @Test
  void aNumberedArchiveBesideALogThatHasNotRotatedIsNotRead() throws IOException {
    rig.paths("app.log");
    write("app.log", rig.lines(5));
    rig.run();
    rig.stop();
    write("app-2.log", "another log\n");
    rig.compress("app-2.log", "app-2.log.gz");
    rig.run();
    rig.assertAllOnce();
  }

  @Test
  void anEmptyLogThatIsRestoredAndThenWrittenToIsNoGap() throws IOException {
    write("app.log", "");
    rig.run();
    rig.stop();
    rig.disk.renumber = id -> "another device " + id;
    write("app.log", rig.lines(5));
    rig.run();
    rig.assertAllOnce();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aFileThatIsRotatedAtOnceIsReadThoughNoneTakesItsPlace(boolean gzip) throws IOException {
    rig.paths("app.log");
    rig.run();
    for (int number = 1; number <= 3; number++) {
      rig.shipAfter(HOUR);
      write("app.log", rig.lines(5));
      if (gzip) {
        rig.compress("app.log", "app.log." + number + ".gz");
      } else {
        rig.move("app.log", "app.log." + number);
      }
      rig.ship();
    }
    rig.assertAllOnceInOrder();
  }

  @Test
  void aSelectedGenerationThatExpiresWhileStoppedIsNoGap() throws IOException {
    rig.paths("app.log*");
    for (int number = 5; number > 0; number--) {
      write("app.log." + number, rig.lines(5));
    }
    write("app.log", rig.lines(5));
    rig.run();
    rig.stop();
    for (int number = 4; number > 0; number--) {
      rig.move("app.log." + number, "app.log." + (number + 1));
    }
    rig.move("app.log", "app.log.1");
    write("app.log", rig.lines(5));
    rig.run();
    rig.assertAllOnce();
  }

  @ParameterizedTest
  @CsvSource({"app.log, 0", "app.log*, 0", "app.log, 7", "app.log, -7"})
  void unseenGenerationsOfOneRepeatedLineAreEachStored(String glob, int growth) throws IOException {
    rig.paths(glob);
    write("app.log", repeated(100));
    rig.run();
    rig.move("app.log", "app.log.1");
    write("app.log", repeated(200));
    rig.ship();
    rig.stop();
    rig.move("app.log.1", ".expired");
    for (int number = 5; number > 0; number--) {
      rig.move("app.log", "app.log." + number);
      write("app.log", repeated(200 + (growth * (6 - number))));
    }
    rig.delete(".expired");
    rig.run();
    rig.settle();
    assertThat(rig.stored().size()).isEqualTo(rig.written.size());
    assertThat(rig.gaps()).isEmpty();
  }

  @Test
  void deletedGenerationsDoNotSlowTheScans() throws IOException {
    for (int number = 0; number < 1100; number++) {
      rig.append("old" + number + ".log", "");
    }
    rig.run();
    rig.stop();
    for (int number = 0; number < 1100; number++) {
      rig.delete("old" + number + ".log");
    }
    rig.run();
    rig.settle();
    write("app.log", rig.lines(1));
    rig.shipAfter(200);
    assertThat(rig.stored()).isEqualTo(rig.written);
  }

  @Test
  void numberedLogsWithTheSameContentAreEachStored() throws IOException {
    write("worker.log", repeated(200));
    for (int number = 1; number <= 20; number++) {
      write("worker-" + number + ".log", repeated(number % 2 == 0 ? 200 : 150));
    }
    rig.run();
    rig.settle();
    assertThat(rig.stored().size()).isEqualTo(rig.written.size());
  }

  @Test
  void aNumberedLogIsNotTakenForADeletedOneWithTheSameContent() throws IOException {
    write("job.log", repeated(1));
    rig.run();
    rig.delete("job.log");
    rig.settle();
    write("job-2.log", repeated(1));
    rig.assertAllOnce();
  }

  @Test
  void aSelectedNumberedCopyOfATruncatedLogSuppliesOnlyTheRest() throws IOException {
    write("app.log", rig.lines(5));
    rig.run();
    write("app.log", rig.lines(5));
    rig.copy("app.log", "app-1.log");
    rig.overwrite("app.log", rig.lines(200));
    rig.ship();
    rig.copy("app.log", "app-2.log");
    rig.ship();
    rig.overwrite("app.log", rig.lines(5));
    rig.assertAllOnce();
  }

  @ParameterizedTest
  @CsvSource({"0, one", "2, one", "0, two", "2, two"})
  void manyFilesWithOneHeadResumeAfterARemount(int linesAdded, String folder) throws IOException {
    rig.paths("*/*.log");
    for (int number = 0; number < 100; number++) {
      write("one/f" + number + ".log", repeated(400) + rig.lines(1));
    }
    rig.run();
    rig.stop();
    rig.disk.renumber = id -> "another device " + id;
    rig.move("one", folder);
    for (int number = 0; number < 100 && linesAdded > 0; number++) {
      write(folder + "/f" + number + ".log", rig.lines(linesAdded));
    }
    rig.run();
    rig.settle();
    assertThat(rig.stored().size()).isEqualTo(rig.written.size());
    assertThat(rig.gaps()).isEmpty();
  }

  private String repeated(int lines) {
    return rig.expect(Collections.nCopies(lines, "still alive"));
  }

  /** Appends a moment later, by the rig's clock. */
  private void write(String name, String text) throws IOException {
    rig.pass(10);
    rig.append(name, text);
    rig.age(name, 0);
  }
}
