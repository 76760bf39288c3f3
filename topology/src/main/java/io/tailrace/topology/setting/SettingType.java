package io.tailrace.topology.setting;

import io.tailrace.proto.plan.Value;
import java.util.function.Function;

/**
 * A kind of value: how users write it, and what code gets from a plan.
 *
 * <p>A scalar goes through {@link #parse} on its way into a plan. Lists and maps hold text.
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
  private final Function<String, Value> parser;
  private final Function<Value, T> reader;

  SettingType(
      String label, Shape shape, Function<String, Value> parser, Function<Value, T> reader) {
    this.label = label;
    this.shape = shape;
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

  /** Parses a scalar, or one item of a list or map. */
  public Value parse(String text) {
    return parser.apply(text);
  }

  public T read(Value value) {
    return reader.apply(value);
  }
}
