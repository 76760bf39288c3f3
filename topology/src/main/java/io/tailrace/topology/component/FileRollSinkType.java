package io.tailrace.topology.component;

import static io.tailrace.topology.setting.SettingTypes.choice;
import static io.tailrace.topology.setting.SettingTypes.parsed;

import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.Need;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.template.FileNames;
import io.tailrace.topology.template.PathTemplate;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Declares the {@code file_roll} sink. What it shares with the hdfs sink has the same names. */
public final class FileRollSinkType {
  /** What the time in a file's name is. */
  public enum Naming {
    START_TIME,
    ROLL_TIME
  }

  private static final SettingType<String> AFFIX = parsed("text", FileNames::affix);

  public static final Setting<String> DIRECTORY =
      Setting.named("directory", parsed("folder", FileRollSinkType::folder))
          .required()
          .identifying()
          .flumeKey("sink.directory")
          .needs((folder, settings) -> List.of(new Need(Need.Kind.WRITE_BELOW, url(folder))))
          .describedAs("The local folder to write to.");
  public static final Setting<String> FILE_PREFIX =
      Setting.named("filePrefix", AFFIX)
          .orElse("")
          .flumeKey("sink.pathManager.prefix")
          .describedAs("The start of each file's name. A time, a dash and a number follow it.");
  public static final Setting<String> EXTENSION =
      Setting.named("extension", AFFIX)
          .flumeKey("sink.pathManager.extension")
          .describedAs("Ends each file's name, after a dot. Unset: avro, or the codec's.");
  public static final Setting<Naming> NAMING =
      Setting.named("naming", choice(Naming.class))
          .orElse("start_time")
          .describedAs(
              "The time in a name: the sink's start in epoch ms, or the file's as a date.");

  /** These go to the hdfs sink's machinery as they are. */
  private static final List<Setting<?>> SHARED =
      Stream.<Setting<?>>of(
              HdfsSinkType.ROLL_INTERVAL,
              HdfsSinkType.ROLL_SIZE,
              HdfsSinkType.FORMAT,
              HdfsSinkType.APPEND_NEWLINE,
              HdfsSinkType.COMPRESSION,
              HdfsSinkType.SCHEMA_URL)
          .<Setting<?>>map(FileRollSinkType::withOwnFlumeKey)
          .toList();

  public static final ComponentType TYPE =
      new ComponentType(
          "file_roll",
          "org.apache.flume.sink.RollingFileSink",
          "Writes files to a local folder, exactly once.",
          Stream.concat(Stream.of(DIRECTORY, FILE_PREFIX, EXTENSION, NAMING), SHARED.stream())
              .toList(),
          HdfsSinkType::formatConflicts);

  private FileRollSinkType() {}

  /** A relative folder starts where the agent runs. */
  public static String url(String folder) {
    return "file://" + (folder.startsWith("/") ? "" : Path.of("").toAbsolutePath() + "/") + folder;
  }

  /** The folder as the hdfs sink's path, in which a percent sign is no escape. */
  public static String hdfsPath(String folder) {
    return url(folder).replace("%", "%%");
  }

  private static String folder(String text) {
    if (text.isBlank() || text.contains("://")) {
      throw new InvalidValueException(
          "it takes a local folder such as /data/logs; the hdfs sink takes URLs");
    }
    PathTemplate.parse(hdfsPath(text));
    return text;
  }

  private static <T> Setting<T> withOwnFlumeKey(Setting<T> hdfs) {
    String key = hdfs.flumeKey();
    boolean inFlume =
        key != null && (key.startsWith("serializer.") || key.equals("hdfs.rollInterval"));
    return hdfs.withFlumeKey(key != null && inFlume ? "sink." + key.replace("hdfs.", "") : null);
  }
}
