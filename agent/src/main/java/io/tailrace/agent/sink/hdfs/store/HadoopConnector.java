package io.tailrace.agent.sink.hdfs.store;

import io.tailrace.agent.policy.Credential;
import io.tailrace.agent.policy.HostPolicy;
import io.tailrace.agent.sink.SinkContext;
import io.tailrace.topology.component.HdfsSinkType;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.viewfs.ViewFileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;

/** Connects to any Hadoop file system, with a client of its own that gives up in good time. */
public final class HadoopConnector implements Store.Connector {
  private static final long CONNECT_TIMEOUT_MILLIS = 10_000;

  private final Supplier<Configuration> site;
  private final HostPolicy policy;

  private interface Work<T> {
    T run(Configuration conf, Login login) throws IOException;
  }

  /** Reads the site's files from the class path. */
  HadoopConnector(HostPolicy policy) {
    this(HdfsConfiguration::new, policy);
  }

  /** The supplier makes a new configuration each time. */
  public HadoopConnector(Supplier<Configuration> site, HostPolicy policy) {
    this.policy = policy;
    this.site = site;
  }

  @Override
  public Store connect(SinkContext context, String root) throws IOException {
    // By the path in the plan: a recovery's root may be what lies behind a view.
    String planned = context.settings().get(HdfsSinkType.PATH).fixedPart();
    return loggedIn(
        context.settings(),
        root,
        planned,
        (conf, login) -> open(new Path(root), conf, login, context));
  }

  @Override
  public byte[] read(SinkContext context, URI file, int mostBytes) throws IOException {
    String url = file.toString();
    return loggedIn(context.settings(), url, url, (conf, login) -> read(file, conf, mostBytes));
  }

  /**
   * @param url what a failure names
   * @param credentialUrl what the sink's credential must be allowed for
   */
  private <T> T loggedIn(Settings settings, String url, String credentialUrl, Work<T> work)
      throws IOException {
    Calls calls = new Calls(url);
    Configuration conf = calls.get(() -> configure(settings));
    Login login =
        calls.get(() -> Login.of(settings, credential(settings, credentialUrl, conf), conf));
    return new Calls(url, login.secrets()).get(() -> login.call(() -> work.run(conf, login)));
  }

  private static byte[] read(URI file, Configuration conf, int mostBytes) throws IOException {
    try (FileSystem files = FileSystem.newInstance(file, conf);
        InputStream in = files.open(new Path(file))) {
      return in.readNBytes(mostBytes);
    }
  }

  String qualify(String path) throws IOException {
    return new Calls(path).get(() -> qualify(path, site.get()));
  }

  private static String qualify(String path, Configuration conf) {
    URI fallback = FileSystem.getDefaultUri(conf);
    String store =
        fallback.getScheme() + "://" + Objects.requireNonNullElse(fallback.getAuthority(), "");
    if (path.contains("://")) {
      String withoutHost = fallback.getScheme() + ":///";
      return path.startsWith(withoutHost)
          ? store + "/" + path.substring(withoutHost.length())
          : path;
    }
    return "file".equals(fallback.getScheme())
        ? LocalStore.SCHEME + java.nio.file.Path.of(path).toAbsolutePath()
        : store + (path.startsWith("/") ? "" : "/") + path;
  }

  private Configuration configure(Settings settings) {
    Configuration conf = site.get();
    settings.get(HdfsSinkType.HADOOP).forEach(conf::set);
    tune(conf, settings.get(HdfsSinkType.CALL_TIMEOUT).toMillis());
    return conf;
  }

  private Optional<Credential> credential(Settings settings, String path, Configuration conf)
      throws IOException {
    Optional<String> name = settings.find(HdfsSinkType.CREDENTIAL);
    if (name.isEmpty()) {
      return Optional.empty();
    }
    String url = qualify(path, conf);
    return Optional.of(policy.current().credential(name.get(), url));
  }

  private Store open(Path path, Configuration conf, Login login, SinkContext context)
      throws IOException {
    URI uri = path.toUri();
    if (uri.getScheme() == null) {
      uri = FileSystem.getDefaultUri(conf);
    }
    if ("file".equals(uri.getScheme())) {
      return LocalStore.at(
          java.nio.file.Path.of(path.toUri().getPath()).toAbsolutePath().toString(), policy);
    }
    // The shared instance would be closed under other sinks.
    FileSystem files = FileSystem.newInstance(uri, conf);
    if (files instanceof ViewFileSystem) {
      // A view hides leases, so go to the file system behind it.
      try (files) {
        return open(behindView(files, files.makeQualified(path)), conf, login, context);
      }
    }
    return new HadoopStore(files, files.makeQualified(path), login, context.clock());
  }

  private static Path behindView(FileSystem view, Path path) throws IOException {
    return path.isRoot() || view.exists(path)
        ? requireMounted(view.resolvePath(path))
        : new Path(behindView(view, path.getParent()), path.getName());
  }

  private static Path requireMounted(Path resolved) throws IOException {
    String scheme = resolved.toUri().getScheme();
    if (scheme == null || scheme.equals("viewfs")) {
      throw new IOException("the fixed part of the path is not inside a mount point");
    }
    return resolved;
  }

  private static void tune(Configuration conf, long callTimeoutMillis) {
    // Hadoop's shutdown hook would close the files under the sink's last checkpoint.
    conf.setBoolean("fs.automatic.close", false);

    // The channel retries, and meanwhile reports the cause; Hadoop would be silent for minutes.
    prefer(conf, "ipc.client.connect.timeout", CONNECT_TIMEOUT_MILLIS);
    prefer(conf, "ipc.client.connect.max.retries", 0);
    prefer(conf, "ipc.client.connect.max.retries.on.timeouts", 0);
    prefer(conf, "dfs.client.failover.max.attempts", 6);
    prefer(conf, "dfs.client.retry.max.attempts", 3);
    prefer(conf, "dfs.client.failover.sleep.base.millis", 200);
    prefer(conf, "dfs.client.failover.sleep.max.millis", 2000);
    if (callTimeoutMillis > 0) {
      // Hadoop adds a few seconds for each DataNode, in an int.
      long millis = Math.min(callTimeoutMillis, Integer.MAX_VALUE / 2);
      prefer(conf, "ipc.client.rpc-timeout.ms", millis);
      prefer(conf, "dfs.client.socket-timeout", millis);
      prefer(conf, "dfs.datanode.socket.write.timeout", millis);
    }

    // A close often has to ask twice, and would sleep 400 ms between. In all it waits as long.
    prefer(conf, "dfs.client.block.write.locateFollowingBlock.initial.delay.ms", 3);
    prefer(conf, "dfs.client.block.write.locateFollowingBlock.retries", 12);

    // With no spare DataNode, go on with two copies; with fewer, fail over to a new file.
    prefer(conf, "dfs.client.block.write.replace-datanode-on-failure.min-replication", 2);

    // The default of a minute would let short tickets lapse.
    prefer(conf, "hadoop.kerberos.min.seconds.before.relogin", 1);
  }

  /** Sets a key unless the site's files do. */
  private static void prefer(Configuration conf, String key, long value) {
    String[] sources = conf.getPropertySources(key);
    if (sources == null || sources[sources.length - 1].endsWith("-default.xml")) {
      conf.setLong(key, value);
    }
  }
}
