package io.tailrace.cli.demo;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A folder on this machine. */
public record LocalStore(Path folder) implements Store {
  @Override
  public String url() {
    return "file://" + folder.toAbsolutePath();
  }

  @Override
  public List<String> files() throws IOException {
    return Files.isDirectory(folder) ? filesBelow(folder) : List.of();
  }

  /** Files.walk would fail when the sink renames a file in the middle of the walk. */
  private static List<String> filesBelow(Path folder) throws IOException {
    List<String> files = new ArrayList<>();
    try (DirectoryStream<Path> entries = Files.newDirectoryStream(folder)) {
      for (Path entry : entries) {
        files.addAll(Files.isDirectory(entry) ? filesBelow(entry) : List.of(entry.toString()));
      }
    }
    return files;
  }

  @Override
  public InputStream open(String file) throws IOException {
    return Files.newInputStream(Path.of(file));
  }
}
