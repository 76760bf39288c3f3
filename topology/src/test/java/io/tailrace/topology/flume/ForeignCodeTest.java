package io.tailrace.topology.flume;

import static io.tailrace.topology.TestingFiles.problems;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForeignCodeTest {
  @ParameterizedTest
  @CsvSource({
    "sources.r, thrift",
    "sources.r, com.example.Source",
    "sinks.k, HBASE",
    "sinks.k, hive"
  })
  void aSourceOrSinkWrittenForFlumeIsRefusedByName(String component, String type) {
    assertThat(problems(TestingAgent.with(component + ".type = " + type)))
        .singleElement()
        .asString()
        .contains("error", "cannot run", type);
  }

  @ParameterizedTest
  @CsvSource({"sources.r, plugin, netcat", "sinks.k, plugin, hdfs", "sinks.k, plugn, hdfs"})
  void onlyTypesThatAFlumeFileMayHaveAreOffered(String component, String type, String offered) {
    assertThat(problems(TestingAgent.with(component + ".type = " + type)))
        .singleElement()
        .asString()
        .contains("error", offered)
        .doesNotContain(", plugin", "mean 'plugin'");
  }

  @ParameterizedTest
  @CsvSource({
    "com.example.Stamp$Builder, warning, plugins.d",
    "timestmp, error, did you mean 'timestamp'"
  })
  void anInterceptorClassIsTakenOnTrustButNotAMistypedAlias(
      String type, String severity, String text) {
    assertThat(
            problems(
                TestingAgent.with(
                    "sources.r.interceptors = i; sources.r.interceptors.i.type = " + type)))
        .singleElement()
        .asString()
        .contains(severity, text);
  }
}
