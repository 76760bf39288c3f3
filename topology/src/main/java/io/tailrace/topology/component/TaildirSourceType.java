package io.tailrace.topology.component;

import static io.tailrace.topology.setting.SettingTypes.TEXT;
import static io.tailrace.topology.setting.SettingTypes.listOf;

import io.tailrace.topology.setting.Setting;
import java.util.List;

/** Declares the {@code taildir} source. */
public final class TaildirSourceType {
  public static final Setting<List<String>> PATHS =
      Setting.named("paths", listOf(TEXT))
          .identifying()
          .describedAs("The files to follow, as absolute globs.");

  public static final ComponentType TYPE =
      new ComponentType(
          "taildir",
          "org.apache.flume.source.taildir.TaildirSource",
          "Follows files as they grow and rotate.",
          List.of(PATHS));

  private TaildirSourceType() {}
}
