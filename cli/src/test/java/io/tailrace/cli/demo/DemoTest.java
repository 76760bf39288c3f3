package io.tailrace.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.topology.Reading;
import io.tailrace.topology.TopologyFiles;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.model.Source;
import io.tailrace.topology.setting.Settings;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DemoTest {
  @ParameterizedTest
  @ValueSource(strings = {"/tmp/plain", "/tmp/[a]{b,c}", "/tmp/${agent} 100%"})
  void itsTopologyFindsTheLogWhateverTheFolderIsCalled(Path dir) {
    String text = Demo.topology(dir, 4545, new LocalStore(dir.resolve("store")));

    Reading reading = TopologyFiles.readYaml("demo.yaml", text);

    assertThat(reading.problems()).isEmpty();
    Source app = reading.topology().orElseThrow().nodes().get(0).sources().get(0);
    assertThat(Settings.of(app.component()).get(TaildirSourceType.PATHS))
        .allMatch(pattern -> pattern.matches(dir + "/app/app.log"))
        .hasSize(1);
  }
}
