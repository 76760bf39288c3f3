package io.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.gson.JsonParser;
import io.tailrace.cluster.ContextFile;
import io.tailrace.cluster.identity.Authority;
import io.tailrace.cluster.identity.Role;
import io.tailrace.topology.TopologyFiles;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What {@code ctl} does with no cluster. */
class OfflineTest {
  private static final String VALID = TestingCluster.twoHops(4141, "/logs");
  private static final String FLUME =
      """
      a1.sources = r1
      a1.channels = c1
      a1.sinks = k1
      a1.sources.r1.type = netcat
      a1.sources.r1.bind = 127.0.0.1
      a1.sources.r1.port = 4444
      a1.sources.r1.channels = c1
      a1.channels.c1.type = memory
      a1.sinks.k1.type = logger
      a1.sinks.k1.channel = c1
      """;

  @TempDir Path dir;

  @Test
  void validateTakesYamlAndFlumeFiles() throws IOException {
    assertThat(CtlRun.start("validate", file("a.yaml", VALID)).exits(0).out())
        .endsWith("is valid: topology weblogs, 2 nodes\n");
    assertThat(CtlRun.start("validate", file("a.conf", FLUME)).exits(0).out())
        .endsWith("is valid: 1 Flume agent\n");
  }

  @Test
  void mistakesAreAllReportedWithoutAController() throws IOException {
    String bad =
        file("bad.yaml", VALID.replace("taildir", "tailder").replace("node2.in", "node2.inn"));

    assertThat(CtlRun.start("validate", bad).exits(1).out())
        .contains("bad.yaml:5: error", "bad.yaml:7: error");
    String json = CtlRun.start("validate", bad, "-o", "json").exits(1).out();
    assertThat(JsonParser.parseString(json).getAsJsonObject().get("valid").getAsBoolean())
        .isFalse();
    assertThat(apply(bad)).contains("is not valid", "bad.yaml:5: error", "bad.yaml:7: error");
    assertThat(apply(file("a.conf", FLUME))).contains("is a Flume file");
    assertThat(apply(dir.resolve("none.yaml").toString())).contains("none.yaml", "no such file");
  }

  @Test
  void aPipedTopologyIsReadWholeOrRefused() throws IOException, InterruptedException {
    // More bytes than the limit, in fewer characters.
    String comment = "# " + "\u00e9".repeat(TopologyFiles.MOST_BYTES / 2);

    assertThat(applyPiped(VALID + comment)).contains("larger than 4 MiB");
    assertThat(applyPiped(VALID)).as("gets as far as the context").contains("unused");
  }

  @Test
  void aPipedTopologyWithAKeyLikeFlumesIsStillYaml() throws IOException, InterruptedException {
    assertThat(applyPiped("x-web.sinks: &sinks {}\n" + VALID)).contains("unused");
  }

  @Test
  void aBadContextGivesOneLine() throws IOException {
    Map<String, String> causes =
        Map.of(
            dir.resolve("missing").toString(), "no such file",
            dir.toString(), "is not a context file",
            file("topology", VALID), "is not a context file",
            file("broken", "a: [\n"), "is not a context file",
            file("portless", "version: 1\ncontrollers: [here]\n"), "list of HOST:PORT",
            file("newer", "version: 2\n"), "has format 2");

    causes.forEach(
        (context, cause) ->
            assertThat(CtlRun.start("status", "--context", context).exits(1).err())
                .hasLineCount(1)
                .contains(context, cause));
  }

  @Test
  void aControllerThatNeverAnswersGivesOneLine() throws IOException {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String address = "127.0.0.1:" + silent.getLocalPort();
      Path context = dir.resolve("context");
      new ContextFile(List.of(address), Authority.create().enrol(Role.ADMIN, "admin"))
          .write(context);

      CtlRun apply = CtlRun.start("apply", file("a.yaml", VALID), "--context", context.toString());

      assertThat(apply.exits(1).err()).hasLineCount(1).contains(address, "no answer");
    }
  }

  @Test
  void aMistypedCommandGetsASuggestion() {
    assertThat(CtlRun.start("stauts").exits(2).err()).contains("ctl status", "ctl --help");
  }

  private String apply(String file) {
    return CtlRun.start("apply", file, "--context", dir.resolve("unused").toString())
        .exits(1)
        .err();
  }

  private String applyPiped(String text) throws IOException, InterruptedException {
    Path pipe = dir.resolve("pipe");
    assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor()).isZero();
    Process writer = new ProcessBuilder("cp", file("piped", text), pipe.toString()).start();
    try {
      return apply(pipe.toString());
    } finally {
      writer.destroyForcibly().waitFor();
      Files.delete(pipe);
    }
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text).toString();
  }
}
