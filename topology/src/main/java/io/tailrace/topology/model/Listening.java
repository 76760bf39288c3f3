package io.tailrace.topology.model;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.AvroSourceType;
import io.tailrace.topology.component.ComponentTypes;
import io.tailrace.topology.component.NetcatUdpSourceType;
import io.tailrace.topology.component.SyslogSourceTypes;
import io.tailrace.topology.setting.Setting;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Where a source listens. One that does has {@code bind}, and {@code port} or {@code ports}. */
public final class Listening {
  private static final String ANYWHERE = "0.0.0.0";
  private static final Set<String> UDP_TYPES =
      Set.of(SyslogSourceTypes.UDP.name(), NetcatUdpSourceType.TYPE.name());

  private Listening() {}

  /** Whether an avro sink can send to it. */
  public static boolean isReceiver(Component source) {
    return source.getType().equals(AvroSourceType.TYPE.name());
  }

  public static Optional<Long> port(Component source) {
    return Optional.ofNullable(source.getSettingsMap().get("port"))
        .filter(Value::hasNumber)
        .map(Value::getNumber);
  }

  /** Every port that it binds. */
  public static List<Port> ports(Component source) {
    Value several = source.getSettingsOrDefault("ports", Value.getDefaultInstance());
    return Stream.concat(
            port(source).stream(),
            several.getList().getItemsList().stream()
                .filter(Value::hasNumber)
                .map(Value::getNumber))
        .distinct()
        .map(number -> new Port(number.intValue(), UDP_TYPES.contains(source.getType())))
        .toList();
  }

  /** Empty where that is left to the planner. */
  public static Optional<String> bind(Component source) {
    Value given = source.getSettingsMap().get("bind");
    if (given != null) {
      return Optional.of(given.hasText() ? given.getText() : given.getUnresolved());
    }
    return ComponentTypes.source(source.getType())
        .flatMap(type -> type.setting("bind"))
        .map(Setting::fallback);
  }

  /**
   * Whether a file leaves no doubt that {@code host} means the listener on {@code bind}.
   *
   * @param address that of the listener's agent, or empty if it is not known
   * @param names the agent's, one of which may then be its host's too
   */
  public static boolean isAt(String host, String bind, String address, List<String> names) {
    if (Addresses.isLocal(host) || !Addresses.isWildcard(bind)) {
      return Addresses.overlap(bind, Addresses.isWildcard(host) ? "localhost" : host);
    }
    return address.isEmpty()
        ? names.stream().anyMatch(Addresses.shortName(host)::equalsIgnoreCase)
        : Addresses.canonical(address).equals(Addresses.canonical(host));
  }

  /** A port for which the two cannot listen on one host. */
  public static Optional<Port> clash(Component one, Component other) {
    return ports(one).stream()
        .filter(ports(other)::contains)
        .findFirst()
        .filter(
            port -> Addresses.overlap(bind(one).orElse(ANYWHERE), bind(other).orElse(ANYWHERE)));
  }
}
