package io.tailrace.agent.host;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.host.FlumeTlsGlobals.GlobalStore;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated
class FlumeTlsGlobalsTest {
  @Test
  void anEmptyPasswordIsOneAndAnEmptyTypeIsNone() {
    List<String> names = List.of("javax.net.ssl.keyStorePassword", "javax.net.ssl.keyStoreType");
    names.forEach(name -> System.setProperty(name, ""));
    try {
      assertThat(GlobalStore.KEYS.password()).contains("");
      assertThat(GlobalStore.KEYS.type()).isEmpty();
    } finally {
      names.forEach(System::clearProperty);
    }
  }
}
