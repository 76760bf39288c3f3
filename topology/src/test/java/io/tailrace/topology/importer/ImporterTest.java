package io.tailrace.topology.importer;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Filter;
import io.tailrace.proto.plan.Plan;
import io.tailrace.topology.Problem;
import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.model.Filters;
import io.tailrace.topology.model.Topology;
import io.tailrace.topology.plan.Blueprints;
import io.tailrace.topology.plan.Member;
import io.tailrace.topology.plan.Planner;
import io.tailrace.topology.plan.Plans;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ImporterTest {
  private static final String TAILDIR =
      "type=TAILDIR;filegroups=g;filegroups.g=/var/log/%s/.*log;positionFile=/var/lib/flume/p.json";
  private static final String HDFS = "type=hdfs;hdfs.path=hdfs://nn/logs/%Y";
  private static final String LISTENER = "type=avro;bind=0.0.0.0;port=4545";
  private static final List<String> SOURCES =
      List.of(
          TAILDIR.formatted("app@") + ";fileHeader=true;headers.g.kind=null",
          "type=netcat;bind=0.0.0.0;port=700@;encoding=GBK",
          "type=avro;bind=localhost;port=600@;interceptors=t s;interceptors.t.type=timestamp;interceptors.s.type=static;interceptors.s.key=k;interceptors.s.value=007: [a] #b\\u4e2d\\n'c'",
          "type=exec;command=tail -F ${HOME}/a@, b;shell=/bin/bash -c;restartThrottle=1500",
          "type=spooldir;spoolDir=/var/spool/in@",
          "type=http;port=800@",
          "type=multiport_syslogtcp;host=0.0.0.0;ports=514@ 515@",
          "type=seq;interceptors=r;interceptors.r.type=search_replace;interceptors.r.searchPattern=(?<n>\\\\d+);interceptors.r.replaceString=${n}",
          "type=org.apache.flume.source.kafka.KafkaSource;kafka.bootstrap.servers=k1:9092,k2:9092;kafka.topics=t@");
  private static final List<String> SINKS =
      List.of(
          HDFS + "/@",
          HDFS
              + "/@;hdfs.fileType=CompressedStream;hdfs.codeC=gzip;hdfs.rollSize=1048576;hdfs.round=true;hdfs.roundUnit=minute;hdfs.roundValue=10",
          "type=logger",
          "type=null",
          "type=file_roll;sink.directory=/srv/out@",
          "type=http;endpoint=http://sink.example/@",
          "type=avro;hostname=2001:db8::@;port=4545;batch-size=7",
          "type=org.apache.flume.sink.kafka.KafkaSink;kafka.bootstrap.servers=k1:9092;kafka.topic=o@");

  @TempDir private Path folder;

  @Test
  void anImportIsPlannedToTheSameFlowsAsItsFlumeFile() throws IOException {
    Random random = new Random(6);
    for (int round = 0; round < 80; round++) {
      Path file = write("random.conf", randomAgent(random));
      Reading flume = TopologyFiles.read(file);
      assertThat(flume.topology()).as("%s", flume.problems()).isPresent();
      Import result = imported(file);
      assertThat(flows(planOf(TopologyFiles.readYaml("import", result.yaml()))))
          .as(result.yaml())
          .containsExactlyInAnyOrderElementsOf(flows(planOf(flume)));
    }
  }

  @Test
  void likeFilesBecomeAGroupThatSendsToTheirCollector() throws IOException {
    Import result =
        imported(
            write("web1.conf", agent(TAILDIR.formatted("shop"), avro("collector1.example.com"))),
            write("web2.conf", agent(TAILDIR.formatted("cart"), avro("collector1.example.com"))),
            write("flume.conf", agent(LISTENER, HDFS)));

    assertThat(result.yaml())
        .contains(
            "  web:\n    match: {role: web}",
            "to: collector1.in",
            "address: collector1.example.com",
            "roll: {interval: 30s}",
            "format: sequence",
            "timeZone: local",
            "allowPlain:",
            "the labels g=cart,role=web; join with --adopt " + folder.resolve("web2.conf"),
            "read: ['/var/log/shop/*', '/var/lib/flume/p.json', '/var/log/cart/*']",
            "write: ['/var/lib/flume/**']");
    Member web2 =
        new Member("web2", "web2", "", Map.of("role", "web", "g", "cart"), false, Set.of());
    Topology topology = TopologyFiles.readYaml("import", result.yaml()).topology().orElseThrow();
    Plan plan =
        new Planner(Blueprints.of(topology), new TreeMap<>(Map.of("web2", web2))).planOf("web2");
    assertThat(flows(plan))
        .isEqualTo(flows(planOf(TopologyFiles.read(folder.resolve("web2.conf")))));
  }

  @Test
  void balancedCollectorsAreAGroupAndAStandbyIsANodeOfItsOwn() throws IOException {
    Path collector = write("collector.conf", agent(LISTENER, HDFS));
    String edge = agent(TAILDIR.formatted("app"), avro("store1"), avro("store2"));

    assertThat(imported(write("edge.conf", edge), collector).yaml())
        .contains("to: store.in", "match: {role: store}", "--address store2");
    assertThat(imported(write("edge.conf", edge + failover(2)), collector).yaml())
        .contains("to: store2.in", "failover: [store1.in]")
        .doesNotContain("match");
  }

  @Test
  void aSinkInDoubtKeepsItsAddressAndNoLoopIsMade() throws IOException {
    assertThat(
            imported(
                    write("edge.conf", agent(TAILDIR.formatted("app"), avro("elsewhere"))),
                    write("one.conf", agent(LISTENER, HDFS)),
                    write("two.conf", agent(LISTENER, "type=logger")))
                .yaml())
        .contains("elsewhere:4545");
    assertThat(
            imported(
                    write("one.conf", agent(LISTENER, avro("two"))),
                    write("two.conf", agent(LISTENER, avro("three"))))
                .yaml())
        .contains("to: two.in", "three:4545");
  }

  @Test
  void aSecretInAnEndpointsQueryStaysOut() throws IOException {
    String sink = "type=http;endpoint=https://host/in?a=b&access_key=hunter2";

    Import result = imported(write("one.conf", agent(LISTENER, sink)));

    assertThat(result.yaml() + result).doesNotContain("hunter2").contains("a=b&access_key=SECRET");
  }

  @Test
  void secretsStayOutAndACredentialIsNamed() throws IOException {
    String kafka =
        "type=org.apache.flume.sink.kafka.KafkaSink;kafka.bootstrap.servers=k1:9093;kafka.producer.security.protocol=SASL_SSL;"
            + "kafka.producer.sasl.jaas.config=Module password=hunter2;kafka.producer.ssl.truststore.password=hunter2";
    Import result =
        imported(
            write(
                "one.conf",
                agent(
                    "type=exec;command=fetch --password hunter2 https://me:hunter2@host/?token=hunter2",
                    kafka)),
            write(
                "two.conf",
                agent(
                    LISTENER,
                    HDFS
                        + ";hdfs.kerberosPrincipal=flume@X;hdfs.kerberosKeytab=/etc/flume.keytab")));

    assertThat(result.yaml() + result)
        .doesNotContain("hunter2")
        .contains(
            "credential: kafka-k0",
            "destinations: ['kafka://k1:9093']; tls: true",
            "sasl.jaas.config, ssl.truststore.password",
            "credential: hdfs-k0",
            "keytab: /etc/flume.keytab",
            "a secret in command");
  }

  @Test
  void aHopWithFlumesTlsGetsTheClustersAndNoPlainSenders() throws IOException {
    String trusting = ";ssl=true;truststore=/etc/trust.jks;truststore-password=hunter2";
    Import result =
        imported(
            write("edge.conf", agent(TAILDIR.formatted("app"), avro("store") + trusting)),
            write(
                "store.conf",
                agent(
                    LISTENER + ";ssl=true;keystore=/etc/key.jks;keystore-password=hunter2",
                    "type=avro;hostname=far;port=1" + trusting)));

    assertThat(result.yaml())
        .contains("k0: {type: avro, to: store.in}", "its own TLS", "truststore: /etc/trust.jks")
        .doesNotContain("hunter2", "key.jks", "allowPlain");
  }

  @Test
  void whatYamlCannotSayIsListed() throws IOException {
    Import result =
        imported(write("edge.conf", agent(LISTENER, HDFS, HDFS + "/spare") + failover(2)));

    assertThat(result.notes())
        .filteredOn(note -> note.kind() == Note.Kind.NOT_CARRIED)
        .singleElement()
        .satisfies(note -> assertThat(note.text()).contains("the standby k0"));
  }

  @Test
  void valuesFromTheEnvironmentBecomeLabelsOrAreAskedFor() throws IOException {
    Path file =
        write(
            "edge.conf", agent("type=netcat;bind=0.0.0.0;port=${env:PORT}", HDFS + "/${env:SITE}"));

    assertThat(Importer.run("flume", List.of(file), Map.of()).errors())
        .extracting(Problem::message)
        .anyMatch(message -> message.contains("--set NAME=VALUE"));
    assertThat(Importer.run("flume", List.of(file), Map.of("PORT", "7000")).yaml())
        .contains("port: 7000", "${label:SITE}");
  }

  private static String randomAgent(Random random) {
    StringBuilder file = new StringBuilder("a1.channels = c0 c1 c2\n");
    List<String> sinks = new ArrayList<>(List.of("k0", "k1", "k2"));
    boolean hop = random.nextBoolean();
    for (int at = 0; at < 3; at++) {
      String sink = hop && at == 0 ? avro("first") : pick(SINKS, random).replace("@", "" + at);
      file.append(keys("channels.c" + at, "type=memory"))
          .append(keys("sinks.k" + at, sink + ";channel=c" + at));
    }
    if (hop) {
      sinks.add("k3");
      file.append(keys("sinks.k3", avro("second") + ";channel=c0"));
      if (random.nextBoolean()) {
        file.append("a1.sinkgroups = g\n")
            .append(
                keys(
                    "sinkgroups.g", "sinks=k0 k3;processor.type=failover;processor.priority.k3=5"));
      }
    }
    List<String> selectors =
        List.of(
            "channels=c0",
            "channels=c0 c1 c2",
            "channels=c1 c2;selector.optional=c2",
            "channels=c0 c1 c2;selector.type=multiplexing;selector.header=h;selector.mapping.1=c0;selector.mapping.true=c0 c1;selector.default=c2",
            "channels=c0 c1 c2;selector.type=multiplexing;selector.mapping.x=c1;selector.optional.x=c2");
    for (int at = 0; at < 3; at++) {
      file.append(
          keys(
              "sources.r" + at,
              pick(SOURCES, random).replace("@", "" + at) + ";" + pick(selectors, random)));
    }
    return file + "a1.sources = r0 r1 r2\na1.sinks = " + String.join(" ", sinks) + "\n";
  }

  /** For each way from a source to some sinks, all but the names. */
  private static List<List<Object>> flows(Plan plan) {
    List<List<Object>> flows = new ArrayList<>();
    for (Component source : Plans.sources(plan).toList()) {
      for (ChannelPlan channel : plan.getChannelsList()) {
        Filter filter = Filters.between(source, channel);
        boolean open =
            filter.getWhenMap().values().stream()
                .allMatch(values -> values.getList().getItemsCount() > 0);
        if (open && channel.getSourcesList().contains(source.getName())) {
          flows.add(
              List.of(
                  essence(source),
                  filter,
                  channel.getPolicy(),
                  channel.getSinksList().stream().map(ImporterTest::essence).toList()));
        }
      }
    }
    return flows;
  }

  private static List<Object> essence(Component component) {
    return List.of(
        component.getType(),
        component.toBuilder().removeSettings("allowPlain").build().getSettingsMap(),
        component.getInterceptorsList().stream().map(ImporterTest::essence).toList());
  }

  private static Plan planOf(Reading reading) {
    return Planner.plan(reading.topology().orElseThrow(), node -> "127.0.0.1")
        .values()
        .iterator()
        .next();
  }

  @Test
  void aLoopbackAddressInBracketsLetsInOnlyLocalSenders() throws IOException {
    Path file = write("collector.conf", agent("type=avro;bind=[::1];port=4545", HDFS));

    assertThat(imported(file).yaml()).contains("127.0.0.0/8").doesNotContain("0.0.0.0/0");
  }

  private static Import imported(Path... files) {
    Import result = Importer.run("flume", List.of(files), Map.of());
    assertThat(result.errors()).isEmpty();
    return result;
  }

  private static String agent(String source, String... sinks) {
    StringBuilder file =
        new StringBuilder("a1.sources = in\na1.channels = c\na1.channels.c.type = memory\n");
    for (int at = 0; at < sinks.length; at++) {
      file.append(keys("sinks.k" + at, sinks[at] + ";channel=c"));
    }
    return file
        + keys("sources.in", source + ";channels=c")
        + "a1.sinks = "
        + sinkNames(sinks.length)
        + "\n";
  }

  /** In which the second sink comes first. */
  private static String failover(int sinks) {
    return "a1.sinkgroups = g\n"
        + keys(
            "sinkgroups.g",
            "sinks=" + sinkNames(sinks) + ";processor.type=failover;processor.priority.k1=9");
  }

  private static String sinkNames(int count) {
    return IntStream.range(0, count).mapToObj(at -> "k" + at).collect(Collectors.joining(" "));
  }

  private static String avro(String host) {
    return "type=avro;port=4545;hostname=" + host;
  }

  private static String keys(String component, String settings) {
    return Stream.of(settings.split(";", -1))
        .map(line -> "a1." + component + "." + line + "\n")
        .collect(Collectors.joining());
  }

  private static String pick(List<String> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }

  private Path write(String name, String content) throws IOException {
    return Files.writeString(folder.resolve(name), content);
  }
}
