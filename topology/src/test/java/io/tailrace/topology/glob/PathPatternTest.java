package io.tailrace.topology.glob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.topology.setting.InvalidValueException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathPatternTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /log/*.log          | /log/a.log        | /log/x/a.log
          /log/*.log          | /log/日志.log     | /log/.a.log
          /log/.*             | /log/.a           | /log/a
          /log/**/*.log       | /log/a.log        | /log/a.log.1
          /log/**/*.log       | /log/x/y/a.log    | /log/.x/a.log
          /log/**             | /log/x/a          | /log
          /log/a?.{log,out}   | /log/a1.out       | /log/a1.err
          /log/[a-c][!0-9]    | /log/bx           | /log/b1
          /log/a+(b)\\*       | /log/a+(b)*       | /log/a+(b)c
          /log//./a.log       | /log/a.log        | /log/axlog
          """)
  void aGlobMatchesAsInAShell(String glob, String matching, String other) {
    assertThat(PathPattern.glob(glob).matches(matching)).isTrue();
    assertThat(PathPattern.glob(glob).matches(other)).isFalse();
  }

  @Test
  void anExclusionAppliesInEveryFolderAndToHiddenNames() {
    assertThat(PathPattern.exclusion("*.swp").matches("/log/.x/.a.swp")).isTrue();
    assertThat(PathPattern.exclusion("/*.swp").matches("/log/a.swp")).isFalse();
  }

  @Test
  void aFileGroupHasALiteralFolder() {
    PathPattern group = PathPattern.fileGroup("/log/[x]/.*\\.log");
    assertThat(group.matches("/log/[x]/a.log")).isTrue();
    assertThat(group.matches("/log/x/a.log")).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "log/*.log, not an absolute path",
    "~/a.log, not an absolute path",
    "/log/, names a folder",
    "/log/**.log, must stand alone",
    "/log/[ab, is not closed",
    "/log/{a/b}, is not closed",
    "/log/[z-a], valid pattern"
  })
  void aMistakeIsNamed(String glob, String message) {
    assertThatThrownBy(() -> PathPattern.glob(glob))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContaining(message);
  }
}
