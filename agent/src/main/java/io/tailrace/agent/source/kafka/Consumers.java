package io.tailrace.agent.source.kafka;

import io.tailrace.topology.component.KafkaSourceType;
import io.tailrace.topology.setting.Settings;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Makes consumers that leave offsets to the source. */
final class Consumers {
  private Consumers() {}

  static Consumer<String, byte[]> of(Settings settings, Map<String, Object> client) {
    Map<String, Object> config = new HashMap<>();
    config.put("key.deserializer", StringDeserializer.class);
    config.put("value.deserializer", ByteArrayDeserializer.class);
    config.put("isolation.level", "read_committed");
    config.put("allow.auto.create.topics", false);
    config.put("metadata.max.age.ms", 30_000);
    // After a kill, the group waits this long for the old process.
    config.put("session.timeout.ms", 10_000);
    // Only this bounds what a poll decompresses. Many polls share a sync.
    config.put("max.poll.records", 50);
    config.put("fetch.min.bytes", 64 << 10);
    config.put("fetch.max.wait.ms", 100);
    config.put("fetch.max.bytes", 8 << 20);
    config.putAll(client);
    config.put("group.id", settings.get(KafkaSourceType.GROUP));
    config.put("enable.auto.commit", false);
    config.put("auto.offset.reset", "none");
    return new KafkaConsumer<>(config);
  }
}
