package io.tailrace.e2e.differential;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tailrace.e2e.rig.FlumeCounters;
import io.tailrace.e2e.rig.FlumeFile;
import io.tailrace.e2e.rig.Patience;
import io.tailrace.e2e.rig.Program;
import io.tailrace.e2e.rig.Rig;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Flume and Tailrace send to each other with each of Avro's options, and count alike. */
class AvroOptionsIT {
  @RegisterExtension static final SideBySide BOTH = new SideBySide();

  private static final String DEFLATE = "compression-type = deflate\n";
  private static final String LINES = "one\n" + "two ".repeat(100) + "\n";

  private static Rig rig;

  @BeforeAll
  static void start() throws Exception {
    rig = BOTH.rig();
    Path keytool = Rig.jdkTool("keytool");
    String arguments =
        "-genkeypair -keyalg EC -dname CN=elsewhere -storepass s3cr3t -keystore k.p12";
    rig.start(keytool, (Object[]) arguments.split(" ")).succeeds();
    KeyStore keys = KeyStore.getInstance(rig.path("k.p12").toFile(), "s3cr3t".toCharArray());
    KeyStore trust = KeyStore.getInstance("JKS");
    trust.load(null, null);
    trust.setCertificateEntry("it", keys.getCertificate("mykey"));
    try (OutputStream out = Files.newOutputStream(rig.path("t.jks"))) {
      trust.store(out, "s3cr3t".toCharArray());
    }
    rig.setEnv("STORE_PASSWORD", "s3cr3t");
    rig.setEnv("FLUME_SSL_KEYSTORE_PATH", rig.path("k.p12"));
    rig.setEnv("FLUME_SSL_KEYSTORE_PASSWORD", "s3cr3t");

    String server =
        "ssl = true\nkeystore = k.p12\nkeystore-type = PKCS12\n"
            + "keystore-password = ${env:STORE_PASSWORD}\n";
    String client = "ssl = true\ntruststore = t.jks\ntruststore-password = s3cr3t\n";
    hop("deflate", DEFLATE, DEFLATE + "compression-level = 1");
    hop(
        "tls",
        server + "exclude-protocols = TLSv1.3",
        client + "include-cipher-suites = TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256");
    hop("both", server + DEFLATE, client + DEFLATE);
    hop("global", "ssl = true", "ssl = true\ntrust-all-certs = true");
    hop("allowed", "ipFilter = true\nipFilterRules = allow:name:localhost, deny:ip:*", "");
    BOTH.flow("denied", source("denied") + "ipFilter = true\nipFilterRules = deny:ip:127.*");
    BOTH.flow("client", source("client") + DEFLATE);
    BOTH.start(
        file -> rig.apacheFlume(towards(BOTH.tailrace(), file), counters(BOTH.flume()).options()),
        file -> rig.flumeNg(towards(BOTH.flume(), file), counters(BOTH.tailrace()).options()));
    for (String hop : List.of("deflate", "tls", "both", "global", "allowed")) {
      BOTH.each(side -> side.send("to-" + hop, LINES));
    }
  }

  /** Each side takes lines, and sends them to the other side's source. */
  private static void hop(String name, String source, String sink) {
    BOTH.flow(name, source(name) + source);
    BOTH.flow(
        "to-" + name,
        SideBySide.netcat("to-" + name),
        "type = avro\nhostname = 127.0.0.1\nport = @other:%s@\n%s".formatted(name, sink));
  }

  private static String source(String name) {
    return FlumeFile.listener("avro", 0).replace("port = 0", "port = @port:" + name + "@");
  }

  private static Path towards(Side other, Path file) throws IOException {
    return Files.writeString(file, other.fill(Files.readString(file).replace("@other:", "@port:")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"deflate", "tls", "both", "global", "allowed"})
  void eachTakesWhatTheOtherSends(String hop) throws Exception {
    assertThat(BOTH.assertSameEvents(hop, 2)).map(Event::text).isEqualTo(LINES.lines().toList());
  }

  @Test
  void bothShutOutADeniedAddress() throws Exception {
    Path lines = rig.write("denied.txt", LINES);
    BOTH.each(
        side ->
            rig.start(
                    "flume-ng",
                    "avro-client",
                    "-H",
                    "127.0.0.1",
                    "-p",
                    side.port("denied"),
                    "-F",
                    lines)
                .fails());
    BOTH.tailraceProcess().awaitOutput("IP filter denies it");
  }

  @Test
  void eachSidesClientFeedsTheOther() throws Exception {
    Path lines = rig.write("lines.txt", "a\r\n\nb\nc\nd\ne\nlast");
    Path headers = rig.write("headers", "team = web\n");
    String properties = "hosts = h\nhosts.h = 127.0.0.1:@port:client@\n" + DEFLATE;
    Path toFlume = rig.write("to-flume", BOTH.flume().fill(properties));
    Path toTailrace = rig.write("to-tailrace", BOTH.tailrace().fill(properties));
    String sdk = "org.apache.flume.client.avro.AvroCLIClient";

    Program ours = rig.start("flume-ng", "avro-client", "-P", toFlume, "-F", lines, "-R", headers);
    rig.java("-cp", Rig.FLUME_JARS, sdk, "-P", toTailrace, "-F", lines, "-R", headers);

    ours.succeeds();
    assertThat(BOTH.assertSameEvents("client", 7).get(0).headers()).containsEntry("team", "web");
  }

  @Test
  void theMetricsHaveFlumesNamesAndCounts() throws Exception {
    BOTH.assertSameEvents("tls", 2);
    List<String> counts =
        List.of(
            "/SOURCE.tls/EventAcceptedCount",
            "/CHANNEL.tls/EventPutSuccessCount",
            "/CHANNEL.tls/EventTakeSuccessCount",
            "/CHANNEL.tls/ChannelSize",
            "/CHANNEL.tls/ChannelCapacity",
            "/CHANNEL.tls/ChannelFillPercentage",
            "/SINK.tls/EventDrainSuccessCount",
            "/SINK.to-tls/EventDrainSuccessCount",
            "/SINK.to-tls/StopTime");
    Patience.await("equal counters")
        .untilAsserted(
            () -> {
              JsonNode theirs = counters(BOTH.flume()).read();
              JsonNode ours = counters(BOTH.tailrace()).read();
              assertThat(namesIn(ours)).isEqualTo(namesIn(theirs));
              assertThat(counts.stream().map(ours::at).toList())
                  .isEqualTo(counts.stream().map(theirs::at).toList());
              assertThat(ours.at(counts.get(0)).textValue()).isEqualTo("2");
            });
  }

  private static FlumeCounters counters(Side side) {
    return new FlumeCounters(side.port("metrics"));
  }

  private static Set<String> namesIn(JsonNode metrics) {
    Set<String> names = new TreeSet<>();
    for (Map.Entry<String, JsonNode> component : metrics.properties()) {
      component
          .getValue()
          .fieldNames()
          .forEachRemaining(name -> names.add(component.getKey() + "/" + name));
    }
    return names;
  }
}
