package io.tailrace.topology.flow;

import static java.util.stream.Collectors.joining;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.component.ExecSourceType;
import io.tailrace.topology.component.FileRollSinkType;
import io.tailrace.topology.component.HdfsSinkType;
import io.tailrace.topology.component.HttpSinkType;
import io.tailrace.topology.component.KafkaSettings;
import io.tailrace.topology.component.KafkaSinkType;
import io.tailrace.topology.component.KafkaSourceType;
import io.tailrace.topology.component.SpoolDirSourceType;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.model.Listening;
import io.tailrace.topology.model.Port;
import io.tailrace.topology.setting.Secrets;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.ValueText;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;

/** Where a source reads and a sink writes, in a few words. */
final class Places {
  private static final List<Setting<?>> READ =
      List.of(
          TaildirSourceType.PATHS,
          TaildirSourceType.GROUPS,
          SpoolDirSourceType.DIRECTORY,
          ExecSourceType.COMMAND,
          KafkaSourceType.TOPICS,
          KafkaSourceType.TOPIC_PATTERN);

  private static final List<Setting<?>> WRITTEN =
      List.of(HdfsSinkType.PATH, FileRollSinkType.DIRECTORY, HttpSinkType.ENDPOINT);

  private Places() {}

  static String ofSource(Component source) {
    List<Port> ports = Listening.ports(source);
    if (!ports.isEmpty()) {
      return ports.stream().map(Port::toString).collect(joining(", ", "port ", ""));
    }
    return first(source, READ);
  }

  static String ofSink(Component sink) {
    if (sink.getType().equals(AvroSinkType.TYPE.name())) {
      return Addresses.withPort(
          text(sink, AvroSinkType.HOST), text(sink, AvroSinkType.REMOTE_PORT));
    } else if (sink.getType().equals(KafkaSinkType.TYPE.name())) {
      return text(sink, KafkaSinkType.TOPIC) + " at " + text(sink, KafkaSettings.BROKERS);
    }
    return first(sink, WRITTEN);
  }

  private static String first(Component component, List<Setting<?>> settings) {
    return settings.stream()
        .filter(setting -> component.containsSettings(setting.name()))
        .map(setting -> text(component, setting))
        .findFirst()
        .orElse("");
  }

  private static String text(Component component, Setting<?> setting) {
    Value value = component.getSettingsMap().get(setting.name());
    if (value == null) {
      return Objects.requireNonNullElse(setting.fallback(), "");
    }
    return items(value).stream()
        .map(item -> Secrets.withoutSecretsInQuery(ValueText.of(item, setting.type())))
        .collect(joining(", "));
  }

  private static Collection<Value> items(Value value) {
    return switch (value.getKindCase()) {
      case LIST -> value.getList().getItemsList();
      case MAP -> new TreeMap<>(value.getMap().getEntriesMap()).values();
      default -> List.of(value);
    };
  }
}
