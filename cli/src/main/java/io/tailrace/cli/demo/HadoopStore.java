package io.tailrace.cli.demo;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A folder in any Hadoop file system. The only class of ctl that loads Hadoop's client. */
public final class HadoopStore implements Store {
  private final FileSystem fileSystem;
  private final Path folder;

  private HadoopStore(FileSystem fileSystem, Path folder) {
    this.fileSystem = fileSystem;
    this.folder = folder;
  }

  /** Makes the folder, failing within seconds if the file system cannot be reached. */
  public static Store create(String url) throws IOException {
    Configuration configuration = new Configuration();
    configuration.setInt("ipc.client.connect.max.retries", 0);
    configuration.setInt("ipc.client.connect.max.retries.on.timeouts", 0);
    configuration.setInt("ipc.client.connect.timeout", 10_000);
    configuration.setInt("ipc.client.rpc-timeout.ms", 30_000);
    configuration.setInt("dfs.client.failover.max.attempts", 4);
    Path folder = new Path(url);
    FileSystem fileSystem = folder.getFileSystem(configuration);
    if (!fileSystem.mkdirs(folder)) {
      throw new IOException("the folder cannot be made");
    }
    return new HadoopStore(fileSystem, fileSystem.makeQualified(folder));
  }

  @Override
  public String url() {
    return folder.toString();
  }

  @Override
  public List<String> files() throws IOException {
    return fileSystem.exists(folder) ? filesBelow(folder) : List.of();
  }

  private List<String> filesBelow(Path parent) throws IOException {
    List<String> files = new ArrayList<>();
    for (FileStatus entry : fileSystem.listStatus(parent)) {
      Path path = entry.getPath();
      files.addAll(entry.isDirectory() ? filesBelow(path) : List.of(path.toString()));
    }
    return files;
  }

  @Override
  public InputStream open(String file) throws IOException {
    return fileSystem.open(new Path(file));
  }
}
