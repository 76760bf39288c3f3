package io.tailrace.agent.source.taildir;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a rig, and checks that the source closes every file that it opened. */
abstract class RigTest {
  Rig rig;

  @BeforeEach
  void makeRig(@TempDir Path folder) throws IOException {
    rig = new Rig(folder);
  }

  @AfterEach
  void closeRig() {
    rig.close();
    assertThat(rig.disk.openFiles()).isZero();
  }
}
