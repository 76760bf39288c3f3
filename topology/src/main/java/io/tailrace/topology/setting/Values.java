package io.tailrace.topology.setting;

import io.tailrace.proto.plan.Value;
import io.tailrace.proto.plan.ValueList;
import io.tailrace.proto.plan.ValueMap;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** Makes the values of a plan. */
public final class Values {
  private Values() {}

  public static Value of(String text) {
    return Value.newBuilder().setText(text).build();
  }

  public static Value of(long number) {
    return Value.newBuilder().setNumber(number).build();
  }

  public static Value of(boolean flag) {
    return Value.newBuilder().setFlag(flag).build();
  }

  public static Value of(Duration duration) {
    return of(duration.toMillis());
  }

  public static Value list(List<Value> items) {
    return Value.newBuilder().setList(ValueList.newBuilder().addAllItems(items)).build();
  }

  public static Value map(Map<String, Value> entries) {
    return Value.newBuilder().setMap(ValueMap.newBuilder().putAllEntries(entries)).build();
  }
}
