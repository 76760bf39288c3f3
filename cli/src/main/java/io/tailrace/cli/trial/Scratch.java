package io.tailrace.cli.trial;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.tailrace.cli.local.OnSignal;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A private temporary folder that goes away, on Ctrl-C too: a sample may hold secrets. */
final class Scratch implements Closeable {
  private static final Logger LOG = LoggerFactory.getLogger(Scratch.class);

  private final Path dir;
  private final OnSignal signal;

  Scratch() throws IOException {
    dir = Files.createTempDirectory("tailrace-test-");
    signal = new OnSignal(this::delete);
  }

  Path dir() {
    return dir;
  }

  @Override
  public void close() {
    delete();
    signal.close();
  }

  private void delete() {
    try {
      MoreFiles.deleteRecursively(dir, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      LOG.debug("{} is gone already, or stays", dir, e);
    }
  }
}
