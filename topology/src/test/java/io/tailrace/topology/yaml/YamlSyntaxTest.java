package io.tailrace.topology.yaml;

import static io.tailrace.topology.TestingFiles.plans;
import static io.tailrace.topology.TestingFiles.problems;
import static io.tailrace.topology.TestingFiles.yaml;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class YamlSyntaxTest {
  private static final String VALID =
      """
      name: t
      nodes:
        a:
          sources: {in: {type: taildir, paths: /logs/a.log}}
          sinks: {out: {type: logger, maxBytes: 5}}
      """;

  private static String repeated(int times, String format) {
    return IntStream.range(0, times).mapToObj(format::formatted).collect(joining());
  }

  @Test
  void anchorsMergesMarkersAndBlocksAreOnlySpelling() {
    String text =
        """
        ---
        x-sink: &sink {type: logger, maxBytes: 9}
        name: t
        nodes:
          a:
            sources:
              in:
                type: taildir
                paths: >
                  /logs/a.log
            sinks:
              out: {maxBytes: "5", <<: *sink}
        ---
        """;

    assertThat(plans(yaml(text))).isEqualTo(plans(yaml(VALID)));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                        | error: the file is empty
          `# only a comment`        | error: the file is empty
          - a                       | 1: error: the topology must be a map
          name:\u00a0t;nodes: 1     | 1: error: invalid YAML: the line has a no-break space
          name: "\\UFFFFFFFF"       | 1: error: invalid YAML: a \\U escape is out of range
          name: t;nodes:            | 2: error: 'nodes' is empty
          name: t;nodes:;\\ta: 1    | 3: error: the line is indented with a tab
          name: t;nodes: {a: 1      | 2: error: invalid YAML: expected ',' or '}'
          name: t;nodes: "\\d"      | 2: error: invalid YAML: found unknown escape
          name: t;nodes: &a {b: *a} | 2: error: '*a' refers to no earlier anchor
          name: t;nodes: {../a: 1}  | 2: error: node '../a' must be a map
          """)
  void refuses(String lines, String start) {
    String text = lines.replace(";", "\n").replace("\\t", "\t");

    assertThat(problems(yaml(text)).get(0)).startsWith(start);
  }

  @Test
  void aSecondDocumentIsRefused() {
    assertThat(problems(yaml(VALID + "---\n" + VALID)))
        .containsExactly("7: error: a second YAML document starts here; a file holds only one");
  }

  @Test
  void nestingAndAliasesHaveLimits() {
    StringBuilder aliases = new StringBuilder("x-0: &a0 [x]\n");
    for (int level = 1; level < 40; level++) {
      aliases.append("x-%d: &a%1$d [*a%d, *a%2$d]\n".formatted(level, level - 1));
    }

    assertThat(problems(yaml("[".repeat(100_000))))
        .containsExactly("1: error: nested more than 32 levels deep");
    assertThat(problems(yaml(aliases.toString()))).singleElement().asString().contains("16 MiB");
  }

  @Test
  void aFleetHasLimits() {
    String wide =
        "name: t\nnodes:\n  a: &a\n    sources:\n"
            + repeated(800, "      s%d: {type: taildir, paths: /x}\n")
            + "    sinks:\n"
            + repeated(800, "      k%d: {type: logger}\n");

    assertThat(problems(yaml(wide + "  b: *a\n")).get(0)).contains("more than 1000000 links");
    assertThat(problems(yaml(VALID + repeated(10_000, "  n%d: 1\n"))))
        .containsExactly("2: error: there are more than 10000 nodes");
  }

  @Test
  void aFloodOfErrorsIsCutShort() {
    List<String> problems = problems(yaml(VALID + repeated(1000, "key%d: 1\n")));

    assertThat(problems).hasSize(201).endsWith("error: stopped after 200 errors");
  }
}
