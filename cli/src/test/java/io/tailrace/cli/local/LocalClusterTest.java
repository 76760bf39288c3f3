package io.tailrace.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.FolderLock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalClusterTest {
  @TempDir Path dir;

  @Test
  void theContextIsThereOnlyWhileItsClusterRuns() throws IOException {
    Path context = Files.writeString(dir.resolve(ContextFile.NAME), "left by a kill");
    LocalCluster.removeStaleContext(dir);
    assertThat(context).doesNotExist();

    LocalCluster cluster = new LocalCluster(dir, line -> {});
    try (cluster) {
      cluster.publishContext();
      LocalCluster.removeStaleContext(dir);
      assertThat(context).exists();
    }

    assertThatThrownBy(cluster::publishContext).hasMessage("interrupted");
    assertThat(context).doesNotExist();
  }

  @Test
  void nothingStartsWhileAnEarlierProcessHoldsItsFolder() throws IOException {
    for (Path folder : List.of(dir.resolve("controller"), dir.resolve("agents/removed"))) {
      List<String> said = new ArrayList<>();
      AtomicReference<LocalCluster> cluster = new AtomicReference<>();
      cluster.set(
          new LocalCluster(
              dir,
              line -> {
                said.add(line);
                cluster.get().close();
              }));

      FolderLock held = FolderLock.take(folder);
      try (held) {
        assertThatThrownBy(() -> cluster.get().start(List.of("node1"))).hasMessage("interrupted");
      }

      assertThat(said).containsExactly("Waiting for the process that uses " + folder + " to stop");
      assertThat(cluster.get().logs()).isEmptyDirectory();
    }
  }
}
