package io.tailrace.agent.source.taildir;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LookoutTest {
  @TempDir private Path folder;
  @AutoClose private Lookout lookout;

  @BeforeEach
  void watch() {
    TestingDisk disk = new TestingDisk(folder);
    disk.watchable = true;
    lookout = new Lookout(disk, null, () -> {});
    pauseAfterScan(1, true);
  }

  @Test
  void scansSlowDownWhileTheyFindNothingToRead() {
    assertThat(pauseAfterScan(1_000, false)).isEqualTo(8_000);
    assertThat(pauseAfterScan(1_000, false)).isEqualTo(16_000);
    assertThat(pauseAfterScan(1_000, false)).isEqualTo(16_000);
    assertThat(pauseAfterScan(1_000, true)).isEqualTo(4_000);
  }

  @Test
  void aFewFilesAreScannedEachSecondAndManyEachHalfMinute() {
    for (int scan = 0; scan < 5; scan++) {
      assertThat(pauseAfterScan(50, false)).isEqualTo(1_000);
      assertThat(pauseAfterScan(10_000, false)).isEqualTo(30_000);
    }
  }

  private long pauseAfterScan(int names, boolean foundUnread) {
    Tracker.Outcome scan = new Tracker.Outcome(Set.of(folder), Set.of(), names, false);
    lookout.scanned(scan, List.of(), foundUnread, 0);
    return lookout.nextLook(0);
  }
}
