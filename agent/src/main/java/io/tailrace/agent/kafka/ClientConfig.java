package io.tailrace.agent.kafka;

import io.tailrace.agent.host.FlumeTlsGlobals.GlobalStore;
import io.tailrace.agent.policy.Permissions;
import io.tailrace.topology.component.KafkaSettings;
import io.tailrace.topology.component.KafkaSourceType;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Puts together the keys of a Kafka client, from a component's settings and its credential. */
public final class ClientConfig {
  private static final String PROTOCOL = "security.protocol";

  private ClientConfig() {}

  /** The result may hold secrets. Where ZooKeeper lists the brokers, this asks it. */
  public static Map<String, Object> of(Settings settings, Permissions permissions)
      throws IOException {
    Map<String, Object> config = new HashMap<>();
    config.put("enable.metrics.push", "false");
    config.put("auto.include.jmx.reporter", "false");
    // The system's own sizes grow with the link, where Kafka's would throttle it.
    config.put("send.buffer.bytes", "-1");
    config.put("receive.buffer.bytes", "-1");
    config.put(PROTOCOL, settings.get(KafkaSettings.TLS) ? "SSL" : "PLAINTEXT");
    config.putAll(settings.get(KafkaSettings.CLIENT));
    if (permissions.isTrusting()) {
      config.putAll(settings.get(KafkaSettings.TRUSTED_CLIENT));
      addFlumesTlsKeys(config);
    }
    List<String> brokers = settings.get(KafkaSettings.BROKERS);
    Optional<String> credential = settings.find(KafkaSettings.CREDENTIAL);
    if (credential.isPresent()) {
      String url = KafkaSettings.SCHEME + brokers.get(0);
      config.putAll(LoginKeys.of(permissions.credential(credential.get(), url)));
    }
    if (brokers.isEmpty()) {
      String listener = String.valueOf(config.get(PROTOCOL));
      brokers = BrokerRegistry.read(settings.get(KafkaSourceType.ZOOKEEPER), listener);
    }
    config.put("bootstrap.servers", String.join(",", brokers));
    return config;
  }

  private static void addFlumesTlsKeys(Map<String, Object> config) {
    if (!String.valueOf(config.get(PROTOCOL)).endsWith("SSL")) {
      return;
    }
    if (Boolean.parseBoolean(String.valueOf(config.get("ssl.disableTLSHostnameVerification")))) {
      config.put("ssl.endpoint.identification.algorithm", "");
    }
    addStore(config, "ssl.keystore.", GlobalStore.KEYS);
    addStore(config, "ssl.truststore.", GlobalStore.TRUST);
  }

  private static void addStore(Map<String, Object> config, String prefix, GlobalStore store) {
    store.file().ifPresent(file -> config.putIfAbsent(prefix + "location", file));
    store.password().ifPresent(password -> config.putIfAbsent(prefix + "password", password));
    store.type().ifPresent(type -> config.putIfAbsent(prefix + "type", type));
  }
}
