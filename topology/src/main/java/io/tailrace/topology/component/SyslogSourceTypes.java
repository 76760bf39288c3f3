package io.tailrace.topology.component;

import static io.tailrace.topology.setting.SettingTypes.HOST_ADDRESS;
import static io.tailrace.topology.setting.SettingTypes.PORT;
import static io.tailrace.topology.setting.SettingTypes.TEXT;
import static io.tailrace.topology.setting.SettingTypes.choice;
import static io.tailrace.topology.setting.SettingTypes.listOf;

import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Settings;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Declares the three syslog sources. */
public final class SyslogSourceTypes {
  /** A part of a message's start, which can stay in the body. */
  public enum Field {
    ALL,
    PRIORITY,
    VERSION,
    TIMESTAMP,
    HOSTNAME
  }

  public static final Setting<String> BIND =
      Setting.named("bind", HOST_ADDRESS)
          .orElse("127.0.0.1")
          .flumeKey("host")
          .describedAs("The address to listen on.");
  public static final Setting<List<Integer>> PORTS =
      Setting.named("ports", listOf(PORT))
          .required()
          .identifying()
          .flumeKey("ports")
          .describedAs("The ports to listen on.");
  public static final Setting<List<Field>> KEEP_FIELDS =
      Setting.named("keepFields", listOf(choice(Field.class)))
          .flumeKey("keepFields")
          .describedAs("What stays in the body of all that comes before the message's tag.");
  public static final Setting<ZoneId> ZONE =
      Setting.named("timeZone", SettingTypes.TIME_ZONE)
          .orElse(SettingTypes.LOCAL_ZONE)
          .describedAs("The zone of times that name none, as in RFC 3164; local is the host's.");
  public static final Setting<String> CLIENT_IP_HEADER =
      Setting.named("clientIpHeader", TEXT)
          .flumeKey("clientIPHeader")
          .describedAs("The header that holds the sender's address.");
  public static final Setting<String> CLIENT_HOST_HEADER =
      Setting.named("clientHostHeader", TEXT)
          .flumeKey("clientHostnameHeader")
          .describedAs("The header that holds the sender's name, from DNS.");
  public static final Setting<String> PORT_HEADER =
      Setting.named("portHeader", TEXT)
          .flumeKey("portHeader")
          .describedAs("The header that holds the port at which a message arrived.");

  public static final ComponentType TCP =
      RateLimit.addedTo(
          new ComponentType(
              "syslogtcp",
              "org.apache.flume.source.SyslogTcpSource",
              "Takes syslog messages over TCP, as lines or with octet counts.",
              ListenerTls.after(settings(NetcatSourceType.LISTEN_PORT))));
  public static final ComponentType MULTIPORT =
      RateLimit.addedTo(
          new ComponentType(
              "multiport_syslogtcp",
              "org.apache.flume.source.MultiportSyslogTCPSource",
              "Takes syslog messages over TCP, on several ports.",
              ListenerTls.after(settings(PORTS, PORT_HEADER)),
              SyslogSourceTypes::portConflicts));
  public static final ComponentType UDP =
      new ComponentType(
          "syslogudp",
          "org.apache.flume.source.SyslogUDPSource",
          "Takes syslog messages over UDP.",
          settings(NetcatSourceType.LISTEN_PORT));

  private SyslogSourceTypes() {}

  private static List<Setting<?>> settings(Setting<?>... own) {
    List<Setting<?>> settings = new ArrayList<>(List.of(BIND));
    settings.addAll(List.of(own));
    settings.addAll(List.of(KEEP_FIELDS, ZONE, CLIENT_IP_HEADER, CLIENT_HOST_HEADER));
    return List.copyOf(settings);
  }

  private static List<String> portConflicts(Settings settings) {
    List<Integer> ports = settings.get(PORTS);
    return ports.isEmpty() || Set.copyOf(ports).size() < ports.size()
        ? List.of("'ports' must list one port or more, each once")
        : List.of();
  }
}
