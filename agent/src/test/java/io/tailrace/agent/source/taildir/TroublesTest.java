package io.tailrace.agent.source.taildir;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystemException;
import java.nio.file.NotDirectoryException;
import org.junit.jupiter.api.Test;

class TroublesTest {
  @Test
  void aFailureIsNamedAlsoWhereTheSystemGivesNoReason() {
    assertThat(Troubles.reason(new FileSystemException("/logs", null, "Stale file handle")))
        .isEqualTo("Stale file handle");
    assertThat(Troubles.reason(new NotDirectoryException("/logs")))
        .isEqualTo("/logs: a file is in the way");
  }
}
