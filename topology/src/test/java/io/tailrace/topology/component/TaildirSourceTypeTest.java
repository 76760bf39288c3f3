package io.tailrace.topology.component;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.setting.Values;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TaildirSourceTypeTest {
  private static List<String> conflicts(Map<String, Value> values) {
    return TaildirSourceType.TYPE.conflicts().apply(new Settings(values));
  }

  @Test
  void aPathIsEnough() {
    assertThat(conflicts(Map.of("paths", Values.list(List.of(Values.of("/a")))))).isEmpty();
    assertThat(conflicts(Map.of())).singleElement().asString().contains("set 'paths'");
  }

  @Test
  void everyConflictIsNamed() {
    List<String> conflicts =
        conflicts(
            Map.of(
                "groups", Values.map(Map.of("g", Values.of("/log/*.log"))),
                "groupHeaders", Values.map(Map.of("other.key", Values.of("value"))),
                "multiline.start", Values.of("^x"),
                "multiline.indented", Values.of(true),
                "maxRecordSize", Values.of(1),
                "charset", Values.of("IBM037")));
    assertThat(conflicts).hasSize(5);
    assertThat(String.join("\n", conflicts))
        .contains("file group 'g'", "other.key", "not both", "maxRecordSize", "IBM037");
  }
}
