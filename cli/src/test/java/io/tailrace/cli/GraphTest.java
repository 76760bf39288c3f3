package io.tailrace.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code ctl graph} of a file. */
class GraphTest {
  private static final String SHOP =
      """
      name: shop
      vars: {logs: /var/log/*.log}
      nodes:
        collectors:
          match: {role: collector}
          sources:
            in: {type: avro, port: 4545}
            syslog: {type: syslogudp, port: 5140}
          sinks:
            store: {type: hdfs, path: "hdfs://prod/logs/%Y"}
            alerts:
              {type: kafka, from: [in], when: {level: [ERROR]}, brokers: ["k1:9093"], topic: errors}
        end:
          sources:
            app: {type: taildir, paths: "${var:logs}", interceptors: [{type: drop, regex: x}]}
          sinks:
            out: {type: avro, to: collectors.in, failover: ["old:4545"]}
      """;

  @TempDir Path dir;

  @Test
  void textGoesDownstream() throws IOException {
    assertThat(graph("shop.yaml", SHOP))
        .isEqualTo(
            """
            shop

            end
              app    <-- taildir /var/log/*.log
                         through drop
              out    --> collectors.in
                     ..> avro old:4545, on standby

            collectors (role=collector)
              in     <-- avro port 4545, from end
              syslog <-- syslogudp port 5140 (UDP)
              alerts --> kafka errors at k1:9093
                         only from in
                         when {level: [ERROR]}
              store  --> hdfs hdfs://prod/logs/%Y
            """);
  }

  @Test
  void mermaidHasEachLinkAndUsersTextOnlyAsText() throws IOException {
    String path = "/a\"]) --> x; <b>#amp; `c` %% fa:fa-car $$ direction TB_é";

    String chart = graph("shop.yaml", SHOP, "--format", "mermaid", "--var", "logs=" + path);

    assertThat(chart)
        .startsWith("flowchart LR\n  subgraph n0[\"end\"]\n")
        .contains("n1 --> n2\n", "n2 --> n4\n", "n2 -.->|\"standby\"| n8\n", "n5 --> n7\n")
        .doesNotContain("n5 --> n6\n", "#36;#36;", "#58;fa-");
    String label = chart.lines().toList().get(2).split("<br>", -1)[1].replace("<wbr>", "");
    assertThat(label.replaceAll("#\\d+;", "")).doesNotContainPattern("[\"<>#;`%:$_\\]]|direction ");
    assertThat(
            Pattern.compile("#(\\d+);")
                .matcher(label)
                .replaceAll(
                    code ->
                        Matcher.quoteReplacement(
                            Character.toString(Integer.parseInt(code.group(1))))))
        .isEqualTo("taildir " + path);
  }

  @Test
  void flumeAgentsMayShareNamesAndAreJoinedOnlyWhereTheFileLeavesNoDoubt() throws IOException {
    String file =
        agent("web", "type = TAILDIR\nfilegroups = f\nfilegroups.f = /logs/.*", "relay.example.com")
            + agent("relay", "type = avro\nbind = 0.0.0.0\nport = 4141", "elsewhere")
            + agent("other", "type = avro\nbind = 192.0.2.7\nport = 4141", "elsewhere");

    assertThat(graph("flume.conf", file))
        .containsSubsequence(
            "flume.conf\n\nweb\n  r1 <-- taildir /logs/.*\n  c1 --> k1: relay.r1\n",
            "other\n  r1 <-- avro port 4141\n",
            "relay\n  r1 <-- avro port 4141, from web\n  c1 --> k1: avro elsewhere:4141\n");
  }

  @Test
  void anAddressIsTheSameWithAndWithoutBrackets() throws IOException {
    String file =
        agent("web", "type = seq", "[::1]")
            + agent("relay", "type = avro\nbind = ::1\nport = 4141", "[2001:db8::7]");

    assertThat(graph("flume.conf", file)).contains("k1: relay.r1\n", "avro [2001:db8::7]:4141\n");
  }

  @Test
  void aSinkToTheWildcardAddressReachesWhatLoopbackDoes() throws IOException {
    String file =
        agent("web", "type = seq", "0.0.0.0")
            + agent("near", "type = avro\nbind = 0.0.0.0\nport = 4141", "elsewhere")
            + agent("far", "type = avro\nbind = 192.0.2.7\nport = 4141", "elsewhere");

    assertThat(graph("flume.conf", file)).contains("k1: near.r1\n");
  }

  @Test
  void aFileWithMistakesIsRefusedWithThem() throws IOException {
    Path file = Files.writeString(dir.resolve("a.yaml"), SHOP.replace("port: 4545", "prot: 4545"));

    assertThat(CtlRun.start("graph", file.toString()).exits(1).err()).contains("mean 'port'");
    assertThat(CtlRun.start("graph", "missing.yaml").exits(1).err()).contains("no such file");
  }

  private static String agent(String name, String source, String receiver) {
    return ("sources = r1\nchannels = c1\nsinks = k1\nchannels.c1.type = memory\n"
            + (source + "\nchannels = c1\n").replaceAll("(?m)^(?=.)", "sources.r1.")
            + "type = avro\nchannel = c1\nport = 4141\nhostname = %s\n"
                .formatted(receiver)
                .replaceAll("(?m)^(?=.)", "sinks.k1."))
        .replaceAll("(?m)^(?=.)", name + ".");
  }

  private String graph(String name, String text, String... options) throws IOException {
    List<String> arguments = new ArrayList<>(List.of(options));
    arguments.addAll(0, List.of("graph", Files.writeString(dir.resolve(name), text).toString()));
    return CtlRun.start(arguments.toArray(String[]::new)).exits(0).out();
  }
}
