package io.tailrace.topology.flume;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.Component;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.component.AvroSourceType;
import io.tailrace.topology.component.ComponentType;
import io.tailrace.topology.component.ExecSourceType;
import io.tailrace.topology.component.FileRollSinkType;
import io.tailrace.topology.component.HdfsSinkType;
import io.tailrace.topology.component.HttpSinkType;
import io.tailrace.topology.component.HttpSourceType;
import io.tailrace.topology.component.KafkaSinkType;
import io.tailrace.topology.component.KafkaSourceType;
import io.tailrace.topology.component.NetcatSourceType;
import io.tailrace.topology.component.NetcatUdpSourceType;
import io.tailrace.topology.component.NullSinkType;
import io.tailrace.topology.component.PluginTypes;
import io.tailrace.topology.component.Role;
import io.tailrace.topology.component.SeqSourceType;
import io.tailrace.topology.component.SpoolDirSourceType;
import io.tailrace.topology.component.SyslogSourceTypes;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.read.Draft;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.text.Suggestions;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a source or a sink of a Flume file. */
final class Components {
  /** For the keys whose meaning no declaration's {@code flumeKey} can give. */
  private static final Map<ComponentType, Consumer<Translation>> TRANSLATORS =
      Map.ofEntries(
          Map.entry(TaildirSourceType.TYPE, TaildirKeys::translate),
          Map.entry(ExecSourceType.TYPE, ExecKeys::translate),
          Map.entry(AvroSourceType.TYPE, NetworkKeys::translateAvroSource),
          Map.entry(NetcatSourceType.TYPE, NetworkKeys::translateNetcatSource),
          Map.entry(AvroSinkType.TYPE, NetworkKeys::translateAvroSink),
          Map.entry(KafkaSourceType.TYPE, KafkaKeys::translateSource),
          Map.entry(KafkaSinkType.TYPE, KafkaKeys::translateSink),
          Map.entry(HdfsSinkType.TYPE, HdfsKeys::translate),
          Map.entry(SpoolDirSourceType.TYPE, SpoolDirKeys::translate),
          Map.entry(HttpSourceType.TYPE, ListenerKeys::translateHttp),
          Map.entry(SyslogSourceTypes.TCP, ListenerKeys::translateSyslogTcp),
          Map.entry(SyslogSourceTypes.MULTIPORT, ListenerKeys::translateMultiportSyslog),
          Map.entry(SyslogSourceTypes.UDP, ListenerKeys::translateSyslog),
          Map.entry(NetcatUdpSourceType.TYPE, ListenerKeys::translateNetcatUdp),
          Map.entry(
              SeqSourceType.TYPE,
              source ->
                  source.keys().ignore("batchSize", "backoffSleepIncrement", "maxBackoffSleep")),
          Map.entry(FileRollSinkType.TYPE, FileRollKeys::translate),
          Map.entry(HttpSinkType.TYPE, HttpSinkKeys::translate),
          Map.entry(NullSinkType.TYPE, sink -> sink.keys().ignore("batchSize", "logEveryNEvents")));

  private static final Set<String> LEFT_OUT =
      Set.of(
          "thrift",
          "hive",
          "hbase",
          "hbase2",
          "asynchbase",
          "irc",
          "jms",
          "elasticsearch",
          "morphline_solr");

  private Components() {}

  /** One of an unknown type has only its name. */
  static Component.Builder read(Role role, String name, Keys keys, Problems problems) {
    String subject = role + " " + quoted(name);
    Optional<ComponentType> type =
        keys.require("type", subject).flatMap(given -> typeOf(role, given, keys));
    if (type.isEmpty()) {
      return Component.newBuilder().setName(name);
    }
    Translation translation = new Translation(subject, keys, new Draft(type.get()));
    TRANSLATORS.getOrDefault(type.get(), unused -> {}).accept(translation);
    return finish(translation, problems).setName(name);
  }

  /** Takes the keys that no translator has. */
  static Component.Builder finish(Translation translation, Problems problems) {
    Keys keys = translation.keys();
    translation.takeDeclaredKeys();
    keys.finish();
    return translation
        .draft()
        .finish(
            translation.subject(),
            keys.line(),
            setting -> keys.fullKey(Objects.requireNonNullElse(setting.flumeKey(), setting.name())),
            problems);
  }

  /** Whether a type is this alias, in any case, or exactly this class. */
  static boolean names(Property type, String alias, String className) {
    return type.value().equalsIgnoreCase(alias) || type.value().equals(className);
  }

  static Optional<ComponentType> typeNamed(Property given, Role role) {
    return flumeTypes(role).filter(type -> names(given, type.name(), type.flumeClass())).findAny();
  }

  /** What to write in place of a type that there is not. */
  static String hintFor(Property given, Role role) {
    return Suggestions.hintOrList(
        given.value(), flumeTypes(role).map(ComponentType::name).toList());
  }

  private static Stream<ComponentType> flumeTypes(Role role) {
    return role.types().stream().filter(type -> !type.flumeClass().isEmpty());
  }

  /** Whether it names code that was written for Flume, and is no slip of the pen. */
  private static boolean isForeign(String type) {
    return LEFT_OUT.contains(type.toLowerCase(Locale.ROOT))
        || (type.contains(".") && PluginTypes.isClassName(type));
  }

  private static Optional<ComponentType> typeOf(Role role, Property given, Keys keys) {
    Optional<ComponentType> type = typeNamed(given, role);
    if (type.isEmpty() && isForeign(given.value())) {
      keys.error(
          given,
          "Tailrace cannot run the %s %s. Keep it in a Flume agent, joined to this one by Avro, or write a native plug-in; see docs/plugins.md"
              .formatted(role, quoted(given.value())));
    } else if (type.isEmpty()) {
      keys.error(
          given,
          "this version has no %s type %s%s"
              .formatted(role, quoted(given.value()), hintFor(given, role)));
    }
    return type;
  }
}
