package io.tailrace.topology.yaml;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.topology.Problem;
import io.tailrace.topology.read.Problems;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainYamlTest {
  private final Problems problems = new Problems("policy.yaml");

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF", "# a comment\n\n", "---\n", "~", "null\n"})
  void aFileWithoutContentHasNoFields(String text) {
    assertThat(PlainYaml.fields(text.getBytes(UTF_8), problems)).isEmpty();
    assertThat(problems.inOrder()).isEmpty();
  }

  @Test
  void aSecondDocumentIsRefusedWithNoWordOfTopologies() {
    PlainYaml.fields("a: 1\n---\nb: 2\n".getBytes(UTF_8), problems);

    assertThat(problems.inOrder())
        .extracting(Problem::message)
        .containsExactly("a second YAML document starts here; a file holds only one");
  }
}
