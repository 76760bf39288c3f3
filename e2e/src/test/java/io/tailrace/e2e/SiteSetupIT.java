package io.tailrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.cli.demo.NumberedLog;
import io.tailrace.e2e.rig.FlumeFile;
import io.tailrace.e2e.rig.Patience;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import io.tailrace.e2e.rig.RigExtension;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.hadoop.io.compress.GzipCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** What a site adds to an installation: Hadoop's configuration, and jars of its own. */
@ExtendWith(RigExtension.class)
class SiteSetupIT {
  /** Reaches the agent only in a jar, and shows by its extension that it read the site's files. */
  public static class SiteCodec extends GzipCodec {
    @Override
    public String getDefaultExtension() {
      return getConf().get("site.codec.extension", ".unconfigured");
    }
  }

  @Test
  void aCodecFromThePluginsFolderSeesHadoopConfDir(Rig rig) throws Exception {
    rig.write(
        "hadoop/core-site.xml",
        """
        <configuration>
          <property><name>site.codec.extension</name><value>.site</value></property>
        </configuration>
        """);
    rig.setEnv("HADOOP_CONF_DIR", rig.path("hadoop"));
    rig.setEnv("TAILRACE_PLUGINS_DIR", pack(SiteCodec.class, rig.path("plugins")));
    new NumberedLog(rig.path("logs"), 1_000).append(100);
    Path out = Files.createDirectories(rig.path("out"));
    String sink =
        """
        type = hdfs
        hdfs.path = file://%s
        hdfs.fileType = CompressedStream
        hdfs.codeC = %s
        hdfs.rollInterval = 1
        """
            .formatted(out, SiteCodec.class.getName());

    Program agent =
        rig.flumeNg(
            rig.write("site.conf", FlumeFile.of(FlumeFile.taildir(rig.path("logs")), sink)));
    Patience.await("every line in files with the site's extension")
        .until(() -> linesIn(out).size() >= 100);
    agent.stop();

    assertThat(linesIn(out))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, 100).mapToObj(NumberedLog::line).toList());
  }

  private static Path pack(Class<?> type, Path folder) throws IOException {
    String name = type.getName().replace('.', '/') + ".class";
    Path jar = Files.createDirectories(folder).resolve("site.jar");
    try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
        InputStream code = type.getClassLoader().getResourceAsStream(name)) {
      out.putNextEntry(new JarEntry(name));
      code.transferTo(out);
    }
    return folder;
  }

  private static List<String> linesIn(Path folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".site")).toList()) {
        try (InputStream in = new GZIPInputStream(Files.newInputStream(file))) {
          new String(in.readAllBytes(), StandardCharsets.UTF_8).lines().forEach(lines::add);
        }
      }
    }
    return lines;
  }
}
