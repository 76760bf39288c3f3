package io.tailrace.topology.component;

import static io.tailrace.topology.setting.SettingTypes.TEXT;

import io.tailrace.topology.setting.Setting;
import java.util.List;

/** Declares the {@code hdfs} sink. */
public final class HdfsSinkType {
  public static final Setting<String> PATH =
      Setting.named("path", TEXT)
          .required()
          .flumeKey("hdfs.path")
          .describedAs("The folder to write to.");

  public static final ComponentType TYPE =
      new ComponentType(
          "hdfs",
          "org.apache.flume.sink.hdfs.HDFSEventSink",
          "Writes files to HDFS, or to any other Hadoop file system, exactly once.",
          List.of(PATH));

  private HdfsSinkType() {}
}
