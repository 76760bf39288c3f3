package io.tailrace.topology.flow;

import io.tailrace.proto.plan.Blueprint;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.NodeBlueprint;
import io.tailrace.proto.plan.SourcePlan;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.model.Listening;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the source that an avro sink sends to, where the file leaves no doubt of it. */
final class Receivers {
  /** The agents of a Flume file may share the names of sources, so it takes both. */
  record Receiver(NodeBlueprint node, Component source) {}

  private final Map<String, Receiver> byName = new HashMap<>();
  private final Map<Long, List<Receiver>> byPort = new HashMap<>();

  Receivers(Blueprint blueprint) {
    for (NodeBlueprint node : blueprint.getNodesList()) {
      for (SourcePlan plan : node.getSourcesList()) {
        Component source = plan.getSource();
        if (Listening.isReceiver(source)) {
          Receiver receiver = new Receiver(node, source);
          byName.put(source.getName(), receiver);
          Listening.port(source)
              .ifPresent(
                  port -> byPort.computeIfAbsent(port, unused -> new ArrayList<>()).add(receiver));
        }
      }
    }
  }

  Optional<Receiver> of(NodeBlueprint sender, Component sink) {
    if (sender.containsReceivers(sink.getName())) {
      return Optional.ofNullable(byName.get(sender.getReceiversOrThrow(sink.getName())));
    } else if (!sink.getType().equals(AvroSinkType.TYPE.name())) {
      return Optional.empty();
    }
    Value none = Value.getDefaultInstance();
    String host = sink.getSettingsOrDefault(AvroSinkType.HOST.name(), none).getText();
    long port = sink.getSettingsOrDefault(AvroSinkType.REMOTE_PORT.name(), none).getNumber();
    List<Receiver> fitting =
        byPort.getOrDefault(port, List.of()).stream()
            .filter(receiver -> !host.isEmpty() && isAt(receiver, host))
            .toList();
    return fitting.size() == 1 ? Optional.of(fitting.get(0)) : Optional.empty();
  }

  private static boolean isAt(Receiver receiver, String host) {
    String address = receiver.node().getAddress().getText();
    String bind = Listening.bind(receiver.source()).orElse(address);
    return Listening.isAt(host, bind, address, List.of(receiver.node().getName()));
  }
}
