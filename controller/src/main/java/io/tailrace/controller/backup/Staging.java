package io.tailrace.controller.backup;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Where a restore builds the embedded server's data, until that is whole and can be moved. */
final class Staging implements AutoCloseable {
  private final Path dir;

  /** In a controller's folder, which must be locked. */
  Staging(Path folder) throws IOException {
    dir = folder.resolve("restoring");
    // A restore that was killed has left its own.
    delete();
  }

  Path dir() {
    return dir;
  }

  @Override
  public void close() throws IOException {
    delete();
  }

  private void delete() throws IOException {
    if (Files.exists(dir)) {
      MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }
}
