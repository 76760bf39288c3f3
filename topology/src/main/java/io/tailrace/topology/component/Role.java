package io.tailrace.topology.component;

import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Which end of a flow a component is. */
public enum Role {
  SOURCE,
  SINK;

  public List<ComponentType> types() {
    return this == SOURCE ? ComponentTypes.sources() : ComponentTypes.sinks();
  }

  public List<String> typeNames() {
    return types().stream().map(ComponentType::name).toList();
  }

  public Optional<ComponentType> type(String name) {
    return types().stream().filter(type -> type.name().equals(name)).findFirst();
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
