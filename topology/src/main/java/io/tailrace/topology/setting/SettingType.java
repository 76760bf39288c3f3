package io.tailrace.topology.setting;

import io.tailrace.proto.plan.Value;
import io.tailrace.proto.plan.Value.KindCase;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;

/**
 * A kind of value: how users write it, and what code gets from a plan.
 *
 * <p>A scalar goes through {@link #parse} on its way into a plan, as does each item of a list or
 * map.
 */
public final class SettingType<T> {
  /** The form that a value has in a file. */
  public enum Shape {
    SCALAR,
    LIST,
    MAP
  }

  private final String label;
  private final Shape shape;
  private final KindCase kind;
  private final Function<String, Value> parser;
  private final Function<Value, T> reader;

  SettingType(
      String label,
      Shape shape,
      KindCase kind,
      Function<String, Value> parser,
      Function<Value, T> reader) {
    this.label = label;
    this.shape = shape;
    this.kind = kind;
    this.parser = parser;
    this.reader = reader;
  }

  /** The type's name in the reference. */
  public String label() {
    return label;
  }

  public Shape shape() {
    return shape;
  }

  /** What a plan holds for a scalar, or for one item of a list or map. */
  public KindCase kind() {
    return kind;
  }

  /** Parses a scalar, or one item of a list or map. */
  public Value parse(String text) {
    return parser.apply(text);
  }

  public T read(Value value) {
    return reader.apply(value);
  }

  /** Throws {@link InvalidValueException} unless a file could have given this value. */
  public void verify(Value value) {
    boolean fits =
        switch (shape) {
          case SCALAR -> allOfKind(List.of(value));
          case LIST -> value.hasList() && allOfKind(value.getList().getItemsList());
          case MAP -> value.hasMap() && allOfKind(value.getMap().getEntriesMap().values());
        };
    if (!fits) {
      throw new InvalidValueException("the value is not of the type '" + label + "'");
    }
    read(value);
  }

  private boolean allOfKind(Collection<Value> values) {
    return values.stream().allMatch(value -> value.getKindCase() == kind);
  }
}
