package io.tailrace.e2e.benchmark.width;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import com.sun.net.httpserver.HttpServer;
import io.tailrace.cli.demo.HadoopStore;
import io.tailrace.cli.demo.Store;
import io.tailrace.e2e.benchmark.Fingerprint;
import io.tailrace.e2e.benchmark.HdfsOutput;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.atomic.AtomicReference;

/** What the sinks write to, but for {@link Kafka}. */
final class Outlets {
  private interface Gauge {
    long get() throws IOException;
  }

  /** A line in a subfolder counts with that folder before it, as in "2024/01/line". */
  private record StoredFiles(Store store, Gauge bytes, Format format) implements Outlet {
    @Override
    public long progress() throws IOException {
      return bytes.get();
    }

    @Override
    public Fingerprint read() throws IOException {
      AtomicReference<Fingerprint> all = new AtomicReference<>(Fingerprint.EMPTY);
      for (String file : store.files()) {
        String folder = file.substring(store.url().length() + 1, file.lastIndexOf('/') + 1);
        format.read(
            new org.apache.hadoop.fs.Path(file),
            line -> all.setPlain(all.getPlain().plus(Fingerprint.ofLine(folder + line))));
      }
      return all.get();
    }
  }

  private Outlets() {}

  /** The files below @dir@/out. */
  static Outlet.Maker local(Format format) {
    return site -> {
      File folder = site.rig().path("out").toFile();
      Iterable<File> files = com.google.common.io.Files.fileTraverser().breadthFirst(folder);
      return new StoredFiles(
          HadoopStore.create(folder.toURI().toString().replaceAll("/$", "")),
          () -> Streams.stream(files).filter(File::isFile).mapToLong(File::length).sum(),
          format);
    };
  }

  /** The files below @hdfs@. */
  static Outlet.Maker hdfs(Format format) {
    return site -> {
      HdfsOutput hdfs = site.services().hdfs();
      site.closeLater(hdfs::delete);
      return new StoredFiles(HadoopStore.create(hdfs.url()), hdfs::bytes, format);
    };
  }

  /** HDFS wants free disk for a whole block of each open file, also of a killed writer's. */
  static Outlet.Maker hdfsInSmallBlocks(Format format) {
    String settings =
        "<configuration><property><name>dfs.blocksize</name><value>8m</value></property></configuration>";
    return site -> {
      site.rig().write("hadoop/hdfs-site.xml", settings);
      site.rig().setEnv("HADOOP_CONF_DIR", site.rig().path("hadoop").toString());
      return hdfs(format).make(site);
    };
  }

  /** A web server on the port @out@. */
  static Outlet http(Site site) throws IOException {
    AtomicReference<Fingerprint> posted = new AtomicReference<>(Fingerprint.EMPTY);
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer server =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), site.port("out")), 0);
    server.createContext(
        "/",
        exchange -> {
          String body = new String(exchange.getRequestBody().readAllBytes(), ISO_8859_1);
          posted.accumulateAndGet(Fingerprint.ofLine(body), Fingerprint::plus);
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    server.start();
    site.closeLater(() -> server.stop(0));
    return new Outlet() {
      @Override
      public long progress() {
        return read().lines();
      }

      @Override
      public Fingerprint read() {
        return posted.get();
      }
    };
  }

  /** The count in Flume's metrics, for a sink that keeps nothing. */
  static Outlet counter(Site site) {
    String options =
        "-Dflume.monitoring.type=http -Dflume.monitoring.bind=127.0.0.1 -Dflume.monitoring.port=@out@";
    site.rig().setEnv("JDK_JAVA_OPTIONS", site.fill(options));
    URI page = URI.create(site.fill("http://127.0.0.1:@out@/metrics"));
    ObjectMapper json = new ObjectMapper();
    return new Outlet() {
      @Override
      public long progress() throws IOException {
        try (InputStream in = page.toURL().openStream()) {
          return json.readTree(in).at("/CHANNEL.queue/EventTakeSuccessCount").asLong();
        }
      }

      @Override
      public Fingerprint read() throws IOException {
        return new Fingerprint(progress(), 0);
      }

      @Override
      public Fingerprint expect(Fingerprint lines) {
        return new Fingerprint(lines.lines(), 0);
      }
    };
  }
}
