package io.tailrace.topology.component;

import static io.tailrace.topology.component.KafkaSettings.HEADER;

import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.template.TopicTemplate;
import java.time.ZoneId;
import java.util.List;

/** Declares the {@code kafka} sink. */
public final class KafkaSinkType {
  public static final Setting<TopicTemplate> TOPIC =
      Setting.named("topic", SettingTypes.parsed("text with escapes", TopicTemplate::parse))
          .required()
          .flumeKey("kafka.topic")
          .describedAs("The topic to write to. It may hold escapes, such as %Y and %{header}.");

  public static final Setting<ZoneId> TIME_ZONE =
      Setting.named("timeZone", SettingTypes.TIME_ZONE)
          .orElse("UTC")
          .describedAs("The zone of the topic's time escapes, or local for the host's.");

  public static final Setting<String> TOPIC_HEADER =
      Setting.named("topicHeader", HEADER)
          .flumeKey("topicHeader")
          .describedAs("A header that names the topic, for the events that have it.");

  public static final Setting<Integer> PARTITION =
      Setting.named("partition", SettingTypes.integer(0, Integer.MAX_VALUE))
          .flumeKey("defaultPartitionId")
          .describedAs("The partition to write to. Unset: by the key, or else spread over all.");

  public static final Setting<String> PARTITION_HEADER =
      Setting.named("partitionHeader", HEADER)
          .flumeKey("partitionIdHeader")
          .describedAs("A header that names the partition, for the events that have it.");

  public static final Setting<String> TIMESTAMP_HEADER =
      Setting.named("timestampHeader", HEADER)
          .flumeKey("timestampHeader")
          .describedAs("A header that holds the record's time. Unset: when it is sent.");

  public static final ComponentType TYPE =
      new ComponentType(
          "kafka",
          "org.apache.flume.sink.kafka.KafkaSink",
          "Writes each event as a Kafka record, at least once.",
          List.of(
              KafkaSettings.BROKERS,
              TOPIC,
              TIME_ZONE,
              TOPIC_HEADER,
              PARTITION,
              PARTITION_HEADER,
              KafkaSettings.FORMAT,
              KafkaSettings.KEY_HEADER,
              TIMESTAMP_HEADER,
              KafkaSettings.RECORD_HEADERS,
              KafkaSettings.TLS,
              KafkaSettings.CREDENTIAL,
              KafkaSettings.CLIENT,
              KafkaSettings.TRUSTED_CLIENT),
          KafkaSinkType::conflicts);

  private KafkaSinkType() {}

  private static List<String> conflicts(Settings settings) {
    List<String> conflicts = KafkaSettings.conflicts(settings);
    if (settings.get(KafkaSettings.BROKERS).isEmpty()) {
      conflicts.add("it needs 'brokers'");
    }
    return conflicts;
  }
}
