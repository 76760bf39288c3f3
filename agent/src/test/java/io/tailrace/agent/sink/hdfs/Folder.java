package io.tailrace.agent.sink.hdfs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A sink's output, as a reader sees it. */
record Folder(FileSystem files, Path root) {
  static Folder local(java.nio.file.Path root) throws IOException {
    return new Folder(FileSystem.getLocal(new Configuration()).getRaw(), new Path(root.toUri()));
  }

  String url() {
    return files.makeQualified(root).toString();
  }

  Path path(String name) {
    return new Path(root, name);
  }

  /** Every file below the root, sorted. */
  List<String> names() throws IOException {
    List<String> names = new ArrayList<>();
    collect(root, "", names);
    return names.stream().sorted().toList();
  }

  List<String> hidden() throws IOException {
    return names().stream().filter(Folder::isHidden).toList();
  }

  List<String> finished() throws IOException {
    return names().stream().filter(name -> !isHidden(name)).toList();
  }

  byte[] bytes(String name) throws IOException {
    try (InputStream in = files.open(path(name))) {
      return in.readAllBytes();
    }
  }

  List<String> lines(String name) throws IOException {
    return new String(bytes(name), UTF_8).lines().toList();
  }

  /** The lines of the finished files whose names begin so. */
  List<String> linesBelow(String start) throws IOException {
    List<String> lines = new ArrayList<>();
    for (String name : finished()) {
      if (name.startsWith(start)) {
        List<String> inFile = lines(name);
        assertThat(inFile).as(name).isNotEmpty();
        lines.addAll(inFile);
      }
    }
    return lines;
  }

  /** All that was sent is in finished files, once, and nothing else is here. */
  void assertHoldsOnce(TestingChannel... channels) throws IOException {
    assertThat(hidden()).isEmpty();
    List<String> sent = Arrays.stream(channels).flatMap(channel -> channel.sent.stream()).toList();
    assertThat(linesBelow("").stream().sorted().toList())
        .isEqualTo(sent.stream().sorted().toList());
    assertThat(channels).allSatisfy(channel -> assertThat(channel.gaps()).isEmpty());
  }

  private void collect(Path folder, String above, List<String> names) throws IOException {
    for (FileStatus entry : files.listStatus(folder)) {
      String name = above + entry.getPath().getName();
      if (entry.isDirectory()) {
        collect(entry.getPath(), name + "/", names);
      } else {
        names.add(name);
      }
    }
  }

  /** As Hive and Spark judge it. */
  private static boolean isHidden(String name) {
    return name.matches("(.*/)?[._].*");
  }
}
