package io.tailrace.topology.flume;

import static io.tailrace.topology.setting.FlumeUnit.NONE;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.KafkaSettings;
import io.tailrace.topology.component.KafkaSinkType;
import io.tailrace.topology.component.KafkaSourceType;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Values;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Flume's keys for the Kafka source and sink, and for the two ends of its Kafka channel. */
final class KafkaKeys {
  private static final String BROKERS = "kafka.bootstrap.servers";

  private KafkaKeys() {}

  static void translateSource(Translation source) {
    Keys keys = source.keys();
    keys.ignore("batchSize", "batchDurationMillis", "migrateZookeeperOffsets");
    keys.ignore("backoffSleepIncrement", "maxBackoffSleep");
    if (!keys.remaining().contains("zookeeperConnect") || keys.remaining().contains(BROKERS)) {
      keys.ignore("zookeeperConnect");
      setList(source, KafkaSettings.BROKERS, BROKERS);
    }
    if (keys.remaining().contains("kafka.topics.regex")) {
      keys.ignore("kafka.topics", "topic");
    } else {
      setList(source, KafkaSourceType.TOPICS, "kafka.topics", "topic");
    }
    source.preset(KafkaSourceType.START_AT, "latest");
    source.preset(KafkaSourceType.PARTITION_HEADER, "partition");
    source.preset(KafkaSourceType.OFFSET_HEADER, "offset");
    if (!keys.flag("setTopicHeader", true)) {
      keys.ignore("topicHeader");
      source.preset(KafkaSourceType.TOPIC_HEADER, "");
    }
    setFormat(source, keys.flag("useFlumeEventFormat"));
    setMap(source, KafkaSettings.RECORD_HEADERS, keys.split("header").takeAll());
    setConsumer(source);
  }

  static void translateSink(Translation sink) {
    Keys keys = sink.keys();
    keys.ignore("flumeBatchSize", "batchSize", "serializer.class", "key.serializer.class");
    sink.preset(KafkaSinkType.TOPIC, "default-flume-topic");
    sink.preset(KafkaSinkType.TIME_ZONE, SettingTypes.LOCAL_ZONE);
    if (keys.flag("allowTopicOverride", true)) {
      sink.preset(KafkaSinkType.TOPIC_HEADER, "topic");
    } else {
      keys.ignore("topicHeader");
    }
    setFormat(sink, keys.flag("useFlumeEventFormat"));
    setMap(sink, KafkaSettings.RECORD_HEADERS, keys.split("header").takeAll());
    Map<String, String> client = new TreeMap<>();
    keys.take("requiredAcks").ifPresent(acks -> client.put("acks", acks.value()));
    setProducer(sink, client);
  }

  /** Takes the keys that both ends need, and those of the end that writes. */
  static void translateChannelsSink(Translation sink) {
    Keys keys = sink.keys();
    sink.preset(KafkaSinkType.TOPIC, "flume-channel");
    setFormat(sink, keys.flag("parseAsFlumeEvent", true));
    setProducer(sink, new TreeMap<>());
    set(sink, KafkaSinkType.PARTITION, "defaultPartitionId");
    set(sink, KafkaSinkType.PARTITION_HEADER, "partitionIdHeader");
  }

  /** Takes the keys of the end that reads, which sets no header but the key. */
  static void translateChannelsSource(Translation source) {
    Keys keys = source.keys();
    keys.ignore("kafka.pollTimeout", "pollTimeout", "zookeeperConnect", "migrateZookeeperOffsets");
    source.preset(KafkaSourceType.TIMESTAMP_HEADER, "");
    source.preset(KafkaSourceType.TOPIC_HEADER, "");
    if (!keys.flag("readSmallestOffset", true)) {
      source.preset(KafkaSourceType.START_AT, "latest");
    }
    setConsumer(source);
  }

  private static void setConsumer(Translation source) {
    source.preset(KafkaSourceType.GROUP, "flume");
    set(source, KafkaSourceType.GROUP, "kafka.consumer.group.id", "groupId");
    set(source, KafkaSourceType.START_AT, "kafka.consumer.auto.offset.reset");
    setClient(source, source.keys().split("kafka.consumer").takeAll());
  }

  private static void setProducer(Translation sink, Map<String, String> client) {
    setList(sink, KafkaSettings.BROKERS, BROKERS, "brokerList");
    set(sink, KafkaSinkType.TOPIC, "kafka.topic", "topic");
    // As in Flume. Before Kafka 2.8 it takes a right that Flume's users were not given.
    client.put("enable.idempotence", "false");
    client.putAll(sink.keys().split("kafka.producer").takeAll());
    setClient(sink, client);
  }

  private static void setClient(Translation component, Map<String, String> client) {
    Map<String, String> tuning = new TreeMap<>(client);
    tuning.keySet().removeIf(key -> !KafkaSettings.isTuningKey(key));
    client.keySet().removeAll(tuning.keySet());
    setMap(component, KafkaSettings.CLIENT, tuning);
    setMap(component, KafkaSettings.TRUSTED_CLIENT, client);
  }

  private static void setFormat(Translation component, boolean flumeEvents) {
    if (flumeEvents) {
      component.preset(KafkaSettings.FORMAT, "flume_event");
    }
  }

  private static void set(Translation component, Setting<?> setting, String... spellings) {
    first(component.keys(), spellings).ifPresent(given -> component.set(setting, given, NONE));
  }

  /** A list that must be given, with commas. */
  private static void setList(Translation component, Setting<?> setting, String... spellings) {
    Keys keys = component.keys();
    Optional<Property> given =
        first(keys, spellings).or(() -> keys.require(spellings[0], component.subject()));
    Function<String, Value> parser =
        text ->
            Values.list(
                Stream.of(text.split(","))
                    .map(String::strip)
                    .filter(item -> !item.isEmpty())
                    .map(setting.type()::parse)
                    .toList());
    component.draft().set(setting, given.flatMap(property -> keys.parse(property, parser)));
  }

  private static void setMap(Translation component, Setting<?> setting, Map<String, String> map) {
    Map<String, Value> entries = new TreeMap<>();
    map.forEach((key, value) -> entries.put(key, Values.of(value)));
    if (!entries.isEmpty()) {
      component.draft().set(setting, Values.map(entries));
    }
  }

  /** Takes every spelling of a key. The newest, which comes first, wins. */
  private static Optional<Property> first(Keys keys, String... spellings) {
    List<Property> given = Stream.of(spellings).map(keys::take).flatMap(Optional::stream).toList();
    return given.stream().findFirst();
  }
}
