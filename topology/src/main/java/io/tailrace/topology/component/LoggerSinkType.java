package io.tailrace.topology.component;

import static io.tailrace.topology.setting.SettingTypes.integer;

import io.tailrace.topology.setting.Setting;
import java.util.List;

/** Declares the {@code logger} sink. */
public final class LoggerSinkType {
  public static final Setting<Integer> MAX_BYTES =
      Setting.named("maxBytes", integer(0, Integer.MAX_VALUE))
          .orElse("1024")
          .flumeKey("maxBytesToLog")
          .describedAs("How much of each body to show.");

  public static final ComponentType TYPE =
      new ComponentType(
          "logger",
          "org.apache.flume.sink.LoggerSink",
          "Shows each event as text in the agent's log.",
          List.of(MAX_BYTES));

  private LoggerSinkType() {}
}
