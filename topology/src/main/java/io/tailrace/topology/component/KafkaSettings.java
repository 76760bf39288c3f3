package io.tailrace.topology.component;

import static io.tailrace.topology.setting.SettingTypes.FLAG;
import static io.tailrace.topology.setting.SettingTypes.TEXT_MAP;
import static io.tailrace.topology.setting.SettingTypes.listOf;
import static io.tailrace.topology.setting.SettingTypes.parsed;
import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.Need;
import io.tailrace.topology.setting.Secrets;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.text.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The settings that the {@code kafka} source and sink share. */
public final class KafkaSettings {
  /** Starts a broker's URL among the destinations of a credential. */
  public static final String SCHEME = "kafka://";

  /** What a record's value holds. */
  public enum Format {
    BODY,
    /** The headers and the body, in Avro's binary encoding. */
    FLUME_EVENT
  }

  static final SettingType<String> HEADER = parsed("header name", name -> name);

  /** Kafka lets a listener's name come first, and ignores it. */
  private static final Pattern BROKER =
      Pattern.compile("(?:\\w++://)?((?:[\\w.-]++|\\[[\\w:.%]++]):(\\d{1,5}))");

  /** These only tune a client: none names a class, a file, a destination or a way to log in. */
  private static final Set<String> TUNING_KEYS =
      Set.of(
          """
          client.id client.rack connections.max.idle.ms metadata.max.age.ms receive.buffer.bytes
          reconnect.backoff.ms reconnect.backoff.max.ms request.timeout.ms retry.backoff.ms
          retry.backoff.max.ms send.buffer.bytes
          acks batch.size buffer.memory compression.type delivery.timeout.ms enable.idempotence
          linger.ms max.in.flight.requests.per.connection max.request.size retries
          allow.auto.create.topics check.crcs exclude.internal.topics fetch.max.bytes
          fetch.max.wait.ms fetch.min.bytes group.instance.id heartbeat.interval.ms isolation.level
          max.partition.fetch.bytes max.poll.interval.ms max.poll.records session.timeout.ms
          """
              .split("\\s+"));

  public static final Setting<List<String>> BROKERS =
      Setting.named("brokers", listOf(parsed("host:port", KafkaSettings::broker)))
          .flumeKey("kafka.bootstrap.servers")
          .describedAs("Some of the cluster's brokers, from which it learns of the others.");

  public static final Setting<Format> FORMAT =
      Setting.named("format", SettingTypes.choice(Format.class))
          .orElse("body")
          .describedAs("What a record's value holds: the body, or headers and body as in Flume.");

  public static final Setting<String> KEY_HEADER =
      Setting.named("keyHeader", HEADER)
          .orElse("key")
          .describedAs("The header that holds a record's key. Empty for none.");

  public static final Setting<Map<String, String>> RECORD_HEADERS =
      Setting.named("recordHeaders", TEXT_MAP)
          .describedAs("Headers to carry over: the event's name for each, and the record's.");

  public static final Setting<Boolean> TLS =
      Setting.named("tls", FLAG)
          .orElse("false")
          .describedAs("Uses TLS, trusting what Java trusts. A credential has its own 'tls'.");

  public static final Setting<String> CREDENTIAL =
      Setting.named("credential", SettingTypes.CREDENTIAL_NAME)
          .needs(
              (name, settings) ->
                  settings.get(BROKERS).stream()
                      .map(each -> new Need(Need.Kind.USE_CREDENTIAL, name, List.of(SCHEME + each)))
                      .toList())
          .describedAs("The credential file on the host with the password, keytab or key store.");

  public static final Setting<Map<String, String>> CLIENT =
      Setting.named("client", TEXT_MAP)
          .describedAs("Keys that tune Kafka's client, such as compression.type.");

  public static final Setting<Map<String, String>> TRUSTED_CLIENT =
      Setting.named("trustedClient", SettingTypes.FLUME_ONLY_MAP)
          .needs(
              (keys, settings) ->
                  keys.keySet().stream().map(key -> new Need(Need.Kind.BE_TRUSTED, key)).toList())
          .describedAs("A Flume file's other client keys, such as those of SASL and TLS.");

  private KafkaSettings() {}

  public static boolean isTuningKey(String key) {
    return TUNING_KEYS.contains(key);
  }

  static List<String> conflicts(Settings settings) {
    List<String> conflicts = new ArrayList<>();
    for (String key : settings.get(CLIENT).keySet()) {
      if (Secrets.isSecretKey(key) || key.matches("(sasl|ssl|security)\\..*")) {
        conflicts.add(
            "the Kafka key %s is not for a topology; logins, key stores and other %s"
                .formatted(quoted(key), Secrets.ADVICE));
      } else if (!isTuningKey(key)) {
        conflicts.add(
            "the Kafka key %s is not one of those that tune a client%s"
                .formatted(quoted(key), Suggestions.hint(key, TUNING_KEYS)));
      }
    }
    return conflicts;
  }

  private static String broker(String text) {
    Matcher parts = BROKER.matcher(text);
    if (!parts.matches()) {
      throw new InvalidValueException(
          text.contains("@")
              ? "a broker has no user or password; " + Secrets.ADVICE
              : quoted(text) + " is not one broker's host and port, as in kafka1:9092");
    }
    SettingTypes.PORT.parse(parts.group(2));
    return parts.group(1);
  }
}
