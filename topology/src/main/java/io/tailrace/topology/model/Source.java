package io.tailrace.topology.model;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.AvroSourceType;
import io.tailrace.topology.component.ComponentTypes;
import io.tailrace.topology.setting.Setting;
import java.util.Optional;

/**
 * A source, and the line that defines it. One that listens has the settings {@code bind} and {@code
 * port}.
 */
public record Source(Component component, int line, boolean replyBeforeSync) {
  public String name() {
    return component.getName();
  }

  /** Whether an avro sink can send to it. */
  public boolean isReceiver() {
    return component.getType().equals(AvroSourceType.TYPE.name());
  }

  public Optional<Long> port() {
    return Optional.ofNullable(component.getSettingsMap().get("port")).map(Value::getNumber);
  }

  /** The address that it listens on, unless that is left to the planner. */
  public Optional<String> bind() {
    return Optional.ofNullable(component.getSettingsMap().get("bind"))
        .map(Value::getText)
        .or(
            () ->
                ComponentTypes.source(component.getType())
                    .flatMap(type -> type.setting("bind"))
                    .map(Setting::fallback));
  }
}
