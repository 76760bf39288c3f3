package io.tailrace.topology.component;

import static io.tailrace.topology.setting.SettingTypes.FLAG;
import static io.tailrace.topology.setting.SettingTypes.REGEX;
import static io.tailrace.topology.setting.SettingTypes.TEXT;
import static io.tailrace.topology.setting.SettingTypes.TIME_ZONE;

import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.TimeFormat;
import java.time.ZoneId;
import java.util.List;
import java.util.regex.Pattern;

/** Declares the interceptors that look at headers alone. */
public final class HeaderInterceptorTypes {
  public static final SettingType<String> HEADER_NAME =
      SettingTypes.parsed("header", HeaderInterceptorTypes::header);

  public static final Setting<String> TIME_HEADER = target("timestamp", "headerName");
  public static final Setting<String> HOST_HEADER = target("host", "hostHeader");
  public static final Setting<String> ID_HEADER = target("id", "headerName");
  public static final Setting<Boolean> KEEP_IF_TOLD = keepExisting("false");
  public static final Setting<Boolean> KEEP_UNLESS_TOLD = keepExisting("true");

  public static final Setting<String> FROM =
      Setting.named("from", HEADER_NAME)
          .describedAs(
              "The header whose text is the time. Unset, it is when the event was first read.");
  public static final Setting<TimeFormat> FORMAT =
      Setting.named("format", TimeFormat.TYPE)
          .orElse("iso8601")
          .describedAs(
              "How `from` is written: `iso8601`, `apache`, `syslog`, `seconds`, `millis`, or a pattern such as `yyyy-MM-dd HH:mm:ss`.");
  public static final Setting<ZoneId> ZONE =
      Setting.named("timeZone", TIME_ZONE)
          .orElse("UTC")
          .describedAs("The zone of times that name none; local is the host's.");
  public static final Setting<Boolean> USE_ADDRESS =
      Setting.named("useAddress", FLAG)
          .orElse("true")
          .flumeKey("useIP")
          .describedAs("Whether to write the host's IP address, and not its full name.");
  public static final Setting<String> STATIC_HEADER =
      Setting.named("header", HEADER_NAME)
          .required()
          .flumeKey("key")
          .describedAs("The header to set.");
  public static final Setting<String> STATIC_VALUE =
      Setting.named("value", TEXT).required().flumeKey("value").describedAs("Its value.");
  public static final Setting<List<String>> NAMES =
      Setting.named("headers", SettingTypes.listOf(HEADER_NAME))
          .describedAs("The headers to remove.");
  public static final Setting<Pattern> MATCHING =
      Setting.named("matching", REGEX)
          .flumeKey("matching")
          .describedAs("Also removes each header whose whole name matches.");
  public static final Setting<String> PREFIX =
      Setting.named("prefix", TEXT).flumeKey("prefix").describedAs("Text before each UUID.");

  public static final ComponentType TIMESTAMP =
      new ComponentType(
          "timestamp",
          builderOf("Timestamp"),
          "Sets the event's time, in epoch milliseconds. An event whose time cannot be parsed is kept as it is, and counted.",
          List.of(FROM, FORMAT, ZONE, TIME_HEADER, KEEP_IF_TOLD),
          settings ->
              settings.find(FROM).isEmpty() && settings.isSet(FORMAT)
                  ? List.of("'format' needs 'from', the header that holds the time")
                  : List.of());
  public static final ComponentType HOST =
      new ComponentType(
          "host",
          builderOf("Host"),
          "Sets a header to this host's address or name.",
          List.of(HOST_HEADER, USE_ADDRESS, KEEP_IF_TOLD));
  public static final ComponentType STATIC =
      new ComponentType(
          "static",
          builderOf("Static"),
          "Sets a header to a fixed value.",
          List.of(STATIC_HEADER, STATIC_VALUE, KEEP_UNLESS_TOLD));
  public static final ComponentType REMOVE_HEADER =
      new ComponentType(
          "remove_header", builderOf("RemoveHeader"), "Removes headers.", List.of(NAMES, MATCHING));
  public static final ComponentType UNIQUE_ID =
      new ComponentType(
          "uuid",
          "org.apache.flume.sink.solr.morphline.UUIDInterceptor$Builder",
          "Gives each event a random UUID.",
          List.of(ID_HEADER, PREFIX, KEEP_UNLESS_TOLD));

  private HeaderInterceptorTypes() {}

  static String builderOf(String flumeName) {
    return "org.apache.flume.interceptor." + flumeName + "Interceptor$Builder";
  }

  private static Setting<String> target(String fallback, String flumeKey) {
    return Setting.named("header", HEADER_NAME)
        .orElse(fallback)
        .flumeKey(flumeKey)
        .describedAs("The header to set.");
  }

  private static Setting<Boolean> keepExisting(String fallback) {
    return Setting.named("keepExisting", FLAG)
        .orElse(fallback)
        .flumeKey("preserveExisting")
        .describedAs("Whether an event that has the header keeps its value.");
  }

  private static String header(String name) {
    if (name.isBlank()) {
      throw new InvalidValueException("a header needs a name");
    }
    return name;
  }
}
