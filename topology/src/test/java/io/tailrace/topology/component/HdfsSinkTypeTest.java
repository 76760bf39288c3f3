package io.tailrace.topology.component;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.Settings;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HdfsSinkTypeTest {
  @Test
  void theDefaultsDoNotConflict() {
    assertThat(HdfsSinkType.TYPE.conflicts().apply(new Settings(Map.of()))).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "kerberos.principal=a@B, both a principal and a keytab",
    "format=avro compression=gzip, Avro files are compressed with",
    "round=90s, 1s to 60s",
    "round=25h, 1h to 24h"
  })
  void namesAConflict(String settings, String message) {
    assertThat(HdfsSinkType.TYPE.conflicts().apply(parse(settings)))
        .singleElement()
        .asString()
        .contains(message);
  }

  @ParameterizedTest
  @CsvSource({
    "timeZone=Mars/Olympus, is not a time zone",
    "compression=zip, is not none",
    "fileSuffix=/../x, cannot hold '/'",
    "inUseSuffix=.0123456789012345678901234567890, longer than 30 bytes"
  })
  void refusesAValue(String setting, String message) {
    assertThatThrownBy(() -> parse(setting))
        .isInstanceOf(InvalidValueException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @CsvSource({
    "GzipCodec, gzip",
    "org.apache.hadoop.io.compress.ZStandardCodec, zstd",
    "Default, deflate",
    "null, none"
  })
  void takesFlumesNamesOfCodecs(String flume, String ours) {
    assertThat(HdfsCodec.parse(flume)).isEqualTo(HdfsCodec.parse(ours));
  }

  private static Settings parse(String pairs) {
    Map<String, Value> values = new HashMap<>();
    for (String pair : pairs.split(" ")) {
      String[] sides = pair.split("=");
      for (Setting<?> setting : HdfsSinkType.TYPE.settings()) {
        if (setting.name().equals(sides[0])) {
          values.put(sides[0], setting.type().parse(sides[1]));
        }
      }
    }
    return new Settings(values);
  }
}
