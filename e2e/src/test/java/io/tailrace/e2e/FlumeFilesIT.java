package io.tailrace.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.cli.demo.NumberedLog;
import io.tailrace.cli.demo.Store;
import io.tailrace.e2e.rig.FlumeFile;
import io.tailrace.e2e.rig.Hdfs;
import io.tailrace.e2e.rig.Patience;
import io.tailrace.e2e.rig.Ports;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Proxy;
import io.tailrace.e2e.rig.Rig;
import io.tailrace.e2e.rig.RigExtension;
import io.tailrace.e2e.rig.Traffic;
import java.io.IOException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** The configurations that Flume's beginners write, started by the command that they type. */
@ExtendWith(RigExtension.class)
class FlumeFilesIT {
  private static final String BY_MINUTE = "/%y-%m-%d-%H-%M";
  private static final String STORED_FILE = ".*/\\d\\d(-\\d\\d){4}/FlumeData\\.\\d+";

  /** Longer than any test, so that only a clean stop can finish a file. */
  private static final int ROLL_SECONDS = 600;

  private Rig rig;
  private NumberedLog log;
  private String taildir;

  @BeforeEach
  void makeLog(Rig given) throws IOException {
    rig = given;
    log = new NumberedLog(rig.path("logs"), 1_000);
    taildir = FlumeFile.taildir(rig.path("logs"));
    rig.write("conf/log4j2.xml", "<Configuration status=\"ERROR\"/>");
  }

  @Test
  void netcatToLogger() throws Exception {
    int port = Ports.free();
    Program agent = start("netcat", FlumeFile.listener("netcat", port), FlumeFile.LOGGER);
    Ports.awaitListening(port);

    try (Socket socket = Ports.connect(port)) {
      socket.getOutputStream().write("hello, 世界 \u001b[2J\n".getBytes(StandardCharsets.UTF_8));
      assertThat(socket.getInputStream().readNBytes(3)).asString().isEqualTo("OK\n");
    }

    agent.awaitOutput("hello, 世界");
    assertThat(agent.output()).doesNotContain("\u001b", "WARN", "ERROR");
  }

  @Test
  void taildirToLoggerGoesOnWhereItStoppedThoughTheFileHasMoved() throws Exception {
    log.append(3);
    Program first = start("before", taildir, FlumeFile.LOGGER);
    first.awaitOutput(NumberedLog.line(2));
    assertThat(launch(rig.path("before.conf")).fails()).contains("already runs");
    first.stop();

    log.append(1);
    Program second = launch(Files.move(rig.path("before.conf"), rig.path("after.conf")));

    second.awaitOutput(NumberedLog.line(3));
    assertThat(first.count("trace=")).isEqualTo(3);
    assertThat(second.count("trace=")).isEqualTo(1);
  }

  @Test
  void taildirToHdfsWhoseAddressIsInTheConfFolder() throws Exception {
    Store store = Hdfs.newFolder();
    String cluster = "hdfs://127.0.0.1:" + Hdfs.port();
    rig.write(
        "conf/core-site.xml",
        "<configuration><property><name>fs.defaultFS</name><value>%s</value></property></configuration>"
            .formatted(cluster));
    log.append(2_500);
    String path = store.url().substring(cluster.length()) + BY_MINUTE;

    finishesItsFilesOnSigterm(
        start("hdfs", taildir, FlumeFile.hdfsSink(path, ROLL_SECONDS)), store);
  }

  @Test
  void taildirToAvroAndAvroToHdfs() throws Exception {
    Store store = Hdfs.newFolder();
    int port = Ports.free();
    log.append(2_500);
    start("edge", taildir, FlumeFile.avroSink(port));
    String sink = FlumeFile.hdfsSink(store.url() + BY_MINUTE, ROLL_SECONDS);

    finishesItsFilesOnSigterm(start("collector", FlumeFile.listener("avro", port), sink), store);
  }

  @Test
  void anHdfsThatCannotBeReachedIsNamedAndGetsEverythingOnItsReturn() throws Exception {
    Store store = Hdfs.newFolder();
    int port = Ports.free();
    log.append(2_500);
    String path = store.url().replace(":" + Hdfs.port(), ":" + port);
    Program agent = start("hdfs", taildir, FlumeFile.hdfsSink(path, 1));
    agent.awaitOutput("Connection refused");

    try (Proxy nameNode = new Proxy(port, Hdfs.port())) {
      Traffic.awaitStoredOnce(log, store);
    }
    assertThat(agent.output()).contains(":" + port).doesNotContain("\tat ");
  }

  @Test
  void aMistakenFileStopsTheStartAndListsEveryProblem() throws Exception {
    Program agent = start("mistaken", "type = netcatt", "type = avro\nhostname = h\nport = many");

    assertThat(agent.fails()).contains("mistaken.conf:9", "netcatt", "mistaken.conf:12", "many");
  }

  private void finishesItsFilesOnSigterm(Program agent, Store store) throws IOException {
    Patience.await("every line in the open files")
        .until(() -> Traffic.linesIn(store).size() == log.written());
    agent.stop();

    Traffic.assertStoredOnce(log, store);
    assertThat(store.files()).allMatch(file -> file.matches(STORED_FILE));
    assertThat(agent.output()).doesNotContain("WARN", "ERROR");
  }

  private Program start(String name, String source, String sink) throws IOException {
    return launch(rig.write(name + ".conf", FlumeFile.of(source, sink)));
  }

  private Program launch(Path file) throws IOException {
    return rig.start(
        "flume-ng",
        "agent",
        "-c",
        "conf",
        "-f",
        file,
        "-n",
        "a1",
        "-Dflume.root.logger=INFO,console");
  }
}
