package io.tailrace.topology.flume;

import static io.tailrace.topology.TestingFiles.plans;
import static io.tailrace.topology.TestingFiles.problems;
import static io.tailrace.topology.flume.TestingAgent.with;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.Reading;
import io.tailrace.topology.component.Role;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.Settings;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TranslationTest {
  private static final Map<String, String> SINKS =
      Map.of("hdfs", "type=hdfs;hdfs.path=/x;", "avro", "type=avro;hostname=h;port=2;");

  private static Reading sink(String type, String keys) {
    return with("sinks.k." + (SINKS.get(type) + keys).replace(";", ";sinks.k."));
  }

  private static Reading taildir(String keys) {
    String own = "type=taildir;bind=;port=;filegroups=g;filegroups.g=/logs/.*;" + keys;
    return with("sources.r." + own.replace(";", ";sources.r."));
  }

  private static Settings settingsOfSource(Reading reading) {
    return Settings.of(plans(reading).get("a").getSources(0).getSource());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          hdfs | hdfs.batchSize=1                               | format         | sequence
          hdfs | hdfs.batchSize=1                               | filePrefix     | FlumeData
          hdfs | hdfs.batchSize=1                               | roll.interval  | 30s
          hdfs | hdfs.batchSize=1                               | roll.size      | 128MiB
          hdfs | hdfs.batchSize=1                               | roll.count     | 0
          hdfs | hdfs.batchSize=1                               | timeZone       | local
          hdfs | hdfs.rollInterval=-1                           | roll.interval  | 0
          hdfs | hdfs.idleTimeout=7                             | roll.idle      | 7s
          hdfs | hdfs.callTimeout=7                             | callTimeout    | 7ms
          hdfs | hdfs.timeZone=GMT+8:00                         | timeZone       | GMT+08:00
          hdfs | hdfs.emptyInUseSuffix=true;hdfs.inUseSuffix=x  | inUseSuffix    | ''
          hdfs | hdfs.round=true;hdfs.roundUnit=HOUR            | round          | 1h
          hdfs | hdfs.round=true;hdfs.roundValue=10             | round          | 10s
          hdfs | hdfs.roundUnit=hour                            | round          | 0
          hdfs | hdfs.writeFormat=Text                          | format         | sequence_text
          hdfs | hdfs.fileType=datastream;hdfs.writeFormat=x    | format         | text
          hdfs | hdfs.fileType=CompressedStream;hdfs.codeC=gzip | compression    | gzip
          hdfs | hdfs.fileType=DataStream;serializer=AVRO_EVENT | format         | avro
          hdfs | hdfs.fileType=DataStream;serializer=avro_event | fileSuffix     | ''
          hdfs | hdfs.proxyUser=joe                             | proxyUser      | joe
          avro | request-timeout=5000;ssl=false;truststore=x    | requestTimeout | 5s
          avro | batch-size=7;compression-type=none             | batchSize      | 7
          """)
  void translates(String type, String keys, String name, String expected) {
    Reading reading = sink(type, keys);
    Component sink = plans(reading).get("a").getChannels(0).getSinks(0);
    Setting<?> setting = Role.SINK.type(type).orElseThrow().setting(name).orElseThrow();
    Value value =
        sink.containsSettings(name)
            ? sink.getSettingsOrThrow(name)
            : setting.type().parse(setting.fallback());

    assertThat(reading.problems()).isEmpty();
    assertThat(value).isEqualTo(setting.type().parse(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          hdfs | hdfs.path=                                 | error   | needs 'a.sinks.k.hdfs.path'
          hdfs | hdfs.rollSize=128MB                        | error   | is not a whole number
          hdfs | hdfs.timeZone=UTC+8                        | error   | Flume would use GMT
          hdfs | hdfs.round=true;hdfs.roundValue=61         | error   | the most is 60
          hdfs | hdfs.fileType=DataStrem                    | error   | did you mean 'DataStream'?
          hdfs | hdfs.fileType=DataStream;hdfs.codeC=gzip   | error   | needs the fileType Compressed
          hdfs | hdfs.fileType=CompressedStream             | error   | needs 'a.sinks.k.hdfs.codeC'
          hdfs | hdfs.fileType=DataStream;serializer=my.Own | error   | no serializer 'my.Own'
          hdfs | hdfs.writeFormat=my.Own                    | error   | not 'my.Own'
          hdfs | serializer=avro_event                      | warning | the fileType is SequenceFile
          hdfs | hdfs.round=true;hdfs.roundUnit=day         | warning | nothing is rounded
          hdfs | hdfs.useLocalTimeStamp=yes                 | warning | counts as false
          hdfs | rollInterval=5                             | warning | mean 'hdfs.rollInterval'?
          hdfs | hdfs.filePrefix=caf\u00e9                  | warning | read as ISO-8859-1
          avro | hostname=                                  | error   | needs 'a.sinks.k.hostname'
          avro | compression-type=gzip                      | warning | only 'deflate' compresses
          avro | hostname=127.0.0.1;port=1                  | error   | cycle: r -> r
          avro | connect-timeout=5                          | warning | under 1000 ms means 20s
          avro | batchSize=5                                | warning | did you mean 'batch-size'?
          """)
  void reports(String type, String keys, String severity, String cause) {
    assertThat(problems(sink(type, keys))).singleElement().asString().contains(severity, cause);
  }

  @Test
  void taildirAddsNoHeaderUnlessAsked() {
    Reading reading = taildir("fileHeaderKey=path;positionFile=/p;batchSize=5");

    assertThat(reading.problems()).isEmpty();
    assertThat(settingsOfSource(reading).get(TaildirSourceType.HOST_HEADER)).isEmpty();
    assertThat(settingsOfSource(reading).get(TaildirSourceType.FILE_HEADER)).isEmpty();
    assertThat(settingsOfSource(taildir("fileHeader=true")).get(TaildirSourceType.FILE_HEADER))
        .isEqualTo("file");
  }

  @Test
  void taildirKeepsGroupsAndTheirHeaders() {
    Settings settings =
        settingsOfSource(
            taildir(
                "filegroups=g h;filegroups.h=/b/\\\\d+;headers.h.app.name=shop;skipToEnd=true;"
                    + "fileHeader=true;fileHeaderKey=path;idleTimeout=500"));

    assertThat(settings.get(TaildirSourceType.GROUPS))
        .isEqualTo(Map.of("g", "/logs/.*", "h", "/b/\\d+"));
    assertThat(settings.get(TaildirSourceType.GROUP_HEADERS))
        .isEqualTo(Map.of("h.app.name", "shop"));
    assertThat(settings.get(TaildirSourceType.FILE_HEADER)).isEqualTo("path");
    assertThat(settings.get(TaildirSourceType.START_AT)).isEqualTo(TaildirSourceType.StartAt.END);
    assertThat(settings.get(TaildirSourceType.PARTIAL_LINE_TIMEOUT))
        .isEqualTo(Duration.ofMillis(500));
  }

  @Test
  void aFileGroupNeedsAValidPath() {
    assertThat(problems(taildir("filegroups.g=/logs/*.log")))
        .singleElement()
        .asString()
        .contains("error: a.sources.r.filegroups.g: ");
    assertThat(problems(taildir("filegroups.g=")))
        .singleElement()
        .asString()
        .contains("error", "needs 'a.sources.r.filegroups.g'");
    assertThat(problems(taildir("filegroups=g h")))
        .singleElement()
        .asString()
        .contains("warning", "the group 'h' needs");
  }
}
