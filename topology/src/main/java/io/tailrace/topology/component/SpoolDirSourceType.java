package io.tailrace.topology.component;

import static io.tailrace.topology.setting.FlumeUnit.MILLISECONDS;
import static io.tailrace.topology.setting.SettingTypes.CHARSET;
import static io.tailrace.topology.setting.SettingTypes.DURATION;
import static io.tailrace.topology.setting.SettingTypes.FLAG;
import static io.tailrace.topology.setting.SettingTypes.REGEX;
import static io.tailrace.topology.setting.SettingTypes.SIZE;
import static io.tailrace.topology.setting.SettingTypes.TEXT;
import static io.tailrace.topology.setting.SettingTypes.choice;
import static io.tailrace.topology.setting.SettingTypes.parsed;

import io.tailrace.topology.glob.PathPattern;
import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.Need;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.template.FileNames;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;

/** Declares the {@code spooldir} source. */
public final class SpoolDirSourceType {
  /** What becomes of a file that has been read. */
  public enum WhenDone {
    RENAME,
    DELETE,
    TRACK
  }

  /** Which of the waiting files is read first. */
  public enum Order {
    OLDEST,
    YOUNGEST,
    RANDOM
  }

  /** What one event of a file is. */
  public enum Format {
    LINE,
    AVRO,
    BLOB
  }

  /** What becomes of bytes that do not fit the charset. */
  public enum Undecodable {
    KEEP,
    REPLACE,
    IGNORE
  }

  /** How a header names an Avro file's schema. */
  public enum SchemaHeader {
    HASH,
    LITERAL
  }

  private static final SettingType<String> FOLDER = parsed("folder", SpoolDirSourceType::folder);

  public static final Setting<String> DIRECTORY =
      Setting.named("directory", FOLDER)
          .required()
          .identifying()
          .flumeKey("spoolDir")
          .needs(SpoolDirSourceType::needs)
          .describedAs("The folder into which finished files are put.");
  public static final Setting<Boolean> RECURSIVE =
      Setting.named("recursive", FLAG)
          .orElse("false")
          .flumeKey("recursiveDirectorySearch")
          .describedAs("Whether the folders below it are read too.");
  public static final Setting<Pattern> INCLUDE =
      Setting.named("include", REGEX)
          .flumeKey("includePattern")
          .describedAs("Only files whose whole name matches are read.");
  public static final Setting<Pattern> IGNORE =
      Setting.named("ignore", REGEX)
          .flumeKey("ignorePattern")
          .describedAs("Files and folders whose whole name matches are left alone.");
  public static final Setting<Order> ORDER =
      Setting.named("order", choice(Order.class))
          .orElse("oldest")
          .flumeKey("consumeOrder")
          .describedAs("Which file is read first, by the time of its last change.");
  public static final Setting<Duration> POLL_INTERVAL =
      Setting.named("pollInterval", DURATION)
          .orElse("500ms")
          .flumeKey("pollDelay", MILLISECONDS)
          .describedAs("How often an idle source looks for files.");
  public static final Setting<Duration> SETTLE_TIME =
      Setting.named("settleTime", DURATION)
          .orElse("1s")
          .describedAs("How long a file must stay unchanged before it is read.");
  public static final Setting<WhenDone> WHEN_DONE =
      Setting.named("whenDone", choice(WhenDone.class))
          .orElse("rename")
          .describedAs(
              "What becomes of a file that was read. track leaves it, and makes a marker.");
  public static final Setting<String> DONE_SUFFIX =
      Setting.named("doneSuffix", parsed("text", SpoolDirSourceType::suffix))
          .orElse(".COMPLETED")
          .flumeKey("fileSuffix")
          .describedAs("Ends the name of a renamed file or a marker.");
  public static final Setting<String> TRACKER_DIR =
      Setting.named("trackerDir", FOLDER)
          .orElse(".flumespool")
          .flumeKey("trackerDir")
          .needs(SpoolDirSourceType::trackerNeeds)
          .describedAs("Holds markers and Flume's position. If relative, it is in the directory.");
  public static final Setting<Format> FORMAT =
      Setting.named("format", choice(Format.class))
          .orElse("line")
          .describedAs("An event is a line, a record of an Avro container file, or a whole file.");
  public static final Setting<Charset> ENCODING =
      Setting.named("charset", CHARSET)
          .orElse("UTF-8")
          .flumeKey("inputCharset")
          .describedAs("The charset of lines, in a file with no byte order mark.");
  public static final Setting<Charset> OUTPUT_ENCODING =
      Setting.named("outputCharset", CHARSET)
          .orElse("UTF-8")
          .flumeKey("deserializer.outputCharset")
          .describedAs("The charset of the events made from lines.");
  public static final Setting<Undecodable> UNDECODABLE =
      Setting.named("undecodable", choice(Undecodable.class))
          .orElse("keep")
          .describedAs(
              "For bytes that fit no character. Between two charsets, keep means replace.");
  public static final Setting<Boolean> KEEP_RETURN =
      Setting.named("keepCarriageReturn", FLAG)
          .orElse("false")
          .describedAs("Whether a carriage return at the end of a line stays in the event.");
  public static final Setting<SchemaHeader> SCHEMA_HEADER =
      Setting.named("schemaHeader", choice(SchemaHeader.class))
          .orElse("literal")
          .flumeKey("deserializer.schemaType")
          .describedAs("Avro records get flume.avro.schema.hash or flume.avro.schema.literal.");
  public static final Setting<Long> MAX_BLOB_SIZE =
      Setting.named("maxBlobSize", SIZE)
          .orElse("16MiB")
          .flumeKey("deserializer.maxBlobLength")
          .describedAs("A larger file is split into events. Over 16 MiB, or 0, means 16 MiB.");
  public static final Setting<String> BASENAME_HEADER =
      Setting.named("basenameHeader", TEXT)
          .orElse("")
          .describedAs("The header that holds the file's name; empty for none.");

  public static final ComponentType TYPE =
      RateLimit.addedTo(
          new ComponentType(
              "spooldir",
              "org.apache.flume.source.SpoolDirectorySource",
              "Reads each file that is put into a folder, exactly once.",
              List.of(
                  DIRECTORY,
                  RECURSIVE,
                  INCLUDE,
                  IGNORE,
                  ORDER,
                  POLL_INTERVAL,
                  SETTLE_TIME,
                  WHEN_DONE,
                  DONE_SUFFIX,
                  TRACKER_DIR,
                  FORMAT,
                  ENCODING,
                  OUTPUT_ENCODING,
                  UNDECODABLE,
                  KEEP_RETURN,
                  SCHEMA_HEADER,
                  MAX_BLOB_SIZE,
                  TaildirSourceType.HEADERS,
                  TaildirSourceType.HOST_HEADER,
                  TaildirSourceType.FILE_HEADER,
                  BASENAME_HEADER),
              SpoolDirSourceType::conflicts));

  private SpoolDirSourceType() {}

  private static String folder(String text) {
    if (text.isBlank() || text.indexOf('\0') >= 0) {
      throw new InvalidValueException("it takes a folder, such as /var/spool/logs");
    }
    return text;
  }

  private static String suffix(String text) {
    if (text.isEmpty()) {
      throw new InvalidValueException("it cannot be empty");
    }
    return FileNames.affix(text);
  }

  private static List<Need> needs(String folder, Settings settings) {
    String files = PathPattern.escape(folder) + (settings.get(RECURSIVE) ? "/**" : "/*");
    Need read = new Need(Need.Kind.READ_MATCHING, files);
    return settings.get(WHEN_DONE) == WhenDone.TRACK ? List.of(read) : List.of(read, write(folder));
  }

  private static List<Need> trackerNeeds(String folder, Settings settings) {
    String whole = folder.startsWith("/") ? folder : settings.get(DIRECTORY) + "/" + folder;
    return settings.get(WHEN_DONE) == WhenDone.TRACK ? List.of(write(whole)) : List.of();
  }

  private static Need write(String folder) {
    return new Need(Need.Kind.WRITE_BELOW, FileRollSinkType.url(folder));
  }

  private static List<String> conflicts(Settings settings) {
    Charset output = settings.get(OUTPUT_ENCODING);
    return output.canEncode() ? List.of() : List.of(output + " can be read, but not written");
  }
}
