package io.tailrace.topology.component;

import io.tailrace.topology.setting.Need;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Settings;
import java.util.List;
import java.util.stream.Stream;

/** Declares TLS for the http and syslog sources: by a credential, or by Flume's keys. */
public final class ListenerTls {
  /** With a port's number, the destination that a credential must list. */
  public static final String SCHEME = "listen://";

  public static final Setting<String> CREDENTIAL =
      Setting.named("credential", SettingTypes.CREDENTIAL_NAME)
          .needs(
              (name, settings) ->
                  destinations(settings).stream()
                      .map(port -> new Need(Need.Kind.USE_CREDENTIAL, name, List.of(port)))
                      .toList())
          .describedAs("The credential file on the host with the key store. It turns TLS on.");

  private ListenerTls() {}

  /** The source's ports, as a credential names them. */
  public static List<String> destinations(Settings settings) {
    return Stream.concat(
            settings.find(NetcatSourceType.LISTEN_PORT).stream(),
            settings.get(SyslogSourceTypes.PORTS).stream())
        .map(port -> SCHEME + port)
        .toList();
  }

  /** A source's own settings, and then these. */
  static List<Setting<?>> after(List<Setting<?>> own) {
    return Stream.concat(
            own.stream(),
            AvroWire.with(AvroWire.KEY_STORE, CREDENTIAL, AvroWire.SERVE_TLS).stream())
        .toList();
  }
}
