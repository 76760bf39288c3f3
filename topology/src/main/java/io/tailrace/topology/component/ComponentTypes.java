package io.tailrace.topology.component;

import java.util.List;
import java.util.Optional;

/** Every kind of source and sink that this version has. */
public final class ComponentTypes {
  private static final List<ComponentType> SOURCES =
      List.of(
          TaildirSourceType.TYPE,
          AvroSourceType.TYPE,
          NetcatSourceType.TYPE,
          ExecSourceType.TYPE,
          KafkaSourceType.TYPE,
          SpoolDirSourceType.TYPE,
          HttpSourceType.TYPE,
          SyslogSourceTypes.TCP,
          SyslogSourceTypes.MULTIPORT,
          SyslogSourceTypes.UDP,
          NetcatUdpSourceType.TYPE,
          SeqSourceType.TYPE,
          RateLimit.addedTo(PluginTypes.NATIVE));
  private static final List<ComponentType> SINKS =
      List.of(
          HdfsSinkType.TYPE,
          AvroSinkType.TYPE,
          LoggerSinkType.TYPE,
          KafkaSinkType.TYPE,
          FileRollSinkType.TYPE,
          HttpSinkType.TYPE,
          NullSinkType.TYPE,
          PluginTypes.NATIVE);

  private ComponentTypes() {}

  public static List<ComponentType> sources() {
    return SOURCES;
  }

  public static List<ComponentType> sinks() {
    return SINKS;
  }

  public static Optional<ComponentType> source(String name) {
    return Role.SOURCE.type(name);
  }
}
