package io.tailrace.topology.component;

import static io.tailrace.topology.setting.FlumeUnit.MILLISECONDS;
import static io.tailrace.topology.setting.FlumeUnit.SECONDS;
import static io.tailrace.topology.setting.SettingTypes.COUNT;
import static io.tailrace.topology.setting.SettingTypes.DURATION;
import static io.tailrace.topology.setting.SettingTypes.FLAG;
import static io.tailrace.topology.setting.SettingTypes.SIZE;
import static io.tailrace.topology.setting.SettingTypes.TEXT;
import static io.tailrace.topology.setting.SettingTypes.choice;
import static io.tailrace.topology.setting.SettingTypes.integer;
import static io.tailrace.topology.setting.SettingTypes.parsed;

import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.Need;
import io.tailrace.topology.setting.Secrets;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.SettingType;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.template.FileNames;
import io.tailrace.topology.template.PathTemplate;
import io.tailrace.topology.template.PrefixTemplate;
import io.tailrace.topology.template.Rounding;
import io.tailrace.topology.text.Printable;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Declares the {@code hdfs} sink. */
public final class HdfsSinkType {
  /** How events are laid out in a file. */
  public enum Format {
    /** Flume's DataStream and CompressedStream, with the {@code text} serializer. */
    TEXT,
    HEADER_AND_TEXT,
    /** Flume's SequenceFile with {@code writeFormat = Writable}, its default. */
    SEQUENCE,
    /** Flume's SequenceFile with {@code writeFormat = Text}. */
    SEQUENCE_TEXT,
    /** Flume's {@code avro_event} serializer. */
    AVRO,
    /** Flume's {@code AvroEventSerializer}, for bodies that are Avro records already. */
    AVRO_RECORDS;

    public boolean isAvro() {
      return this == AVRO || this == AVRO_RECORDS;
    }
  }

  private static final SettingType<String> AFFIX = parsed("text", FileNames::affix);

  public static final Setting<PathTemplate> PATH =
      Setting.named("path", parsed("URL with escapes", PathTemplate::parse))
          .required()
          .identifying()
          .flumeKey("hdfs.path")
          .needs((path, settings) -> List.of(new Need(Need.Kind.WRITE_BELOW, path.fixedPart())))
          .describedAs("The folder to write to. It may hold escapes, such as %Y and %{header}.");
  public static final Setting<PrefixTemplate> FILE_PREFIX =
      Setting.named("filePrefix", parsed("text with escapes", PrefixTemplate::parse))
          .orElse("events")
          .flumeKey("hdfs.filePrefix")
          .describedAs("The start of each file's name. A dot and a number follow it.");
  public static final Setting<String> FILE_SUFFIX =
      Setting.named("fileSuffix", AFFIX)
          .flumeKey("hdfs.fileSuffix")
          .describedAs("The end of each file's name. Unset: .avro, or the codec's extension.");
  public static final Setting<String> IN_USE_PREFIX =
      Setting.named("inUsePrefix", AFFIX)
          .orElse(".")
          .flumeKey("hdfs.inUsePrefix")
          .describedAs("Goes before an open file's name, after a dot if it begins with none.");
  public static final Setting<String> IN_USE_SUFFIX =
      Setting.named("inUseSuffix", AFFIX)
          .orElse(".tmp")
          .flumeKey("hdfs.inUseSuffix")
          .describedAs("Goes after an open file's name.");
  public static final Setting<Duration> ROLL_INTERVAL =
      Setting.named("roll.interval", DURATION)
          .orElse("5m")
          .flumeKey("hdfs.rollInterval", SECONDS)
          .describedAs("Finishes a file this long after its first event. 0 means never.");
  public static final Setting<Long> ROLL_SIZE =
      Setting.named("roll.size", SIZE)
          .orElse("128MiB")
          .flumeKey("hdfs.rollSize")
          .describedAs("Finishes a file when its bodies, uncompressed, reach this. 0 means never.");
  public static final Setting<Long> ROLL_COUNT =
      Setting.named("roll.count", COUNT)
          .orElse("0")
          .flumeKey("hdfs.rollCount")
          .describedAs("Finishes a file when it holds this many events. 0 means never.");
  public static final Setting<Duration> ROLL_IDLE =
      Setting.named("roll.idle", DURATION)
          .orElse("0s")
          .flumeKey("hdfs.idleTimeout", SECONDS)
          .describedAs("Finishes a file this long after its latest event. 0 means never.");
  public static final Setting<ZoneId> TIME_ZONE =
      Setting.named("timeZone", SettingTypes.TIME_ZONE)
          .orElse("UTC")
          .flumeKey("hdfs.timeZone")
          .describedAs("The zone of time escapes: Asia/Kolkata, +05:30, or local for the host's.");
  public static final Setting<Duration> ROUND =
      Setting.named("round", DURATION)
          .orElse("0s")
          .describedAs("Rounds time escapes down to a multiple of this, such as 10m or 6h.");
  public static final Setting<Boolean> USE_LOCAL_TIME =
      Setting.named("useLocalTimeStamp", FLAG)
          .orElse("false")
          .flumeKey("hdfs.useLocalTimeStamp")
          .describedAs("Time escapes show when an event is written out, not the event's time.");
  public static final Setting<Boolean> MARKERS =
      Setting.named("markers", FLAG)
          .orElse("false")
          .describedAs("Writes _SUCCESS in each complete folder. Later events go below _late.");
  public static final Setting<Duration> MARKER_GRACE =
      Setting.named("markerGrace", DURATION)
          .orElse("5m")
          .describedAs("How long after a folder's time ends its events may still be logged.");
  public static final Setting<Format> FORMAT =
      Setting.named("format", choice(Format.class))
          .orElse("text")
          .describedAs("How events are laid out in a file.");
  public static final Setting<Boolean> APPEND_NEWLINE =
      Setting.named("appendNewline", FLAG)
          .orElse("true")
          .flumeKey("serializer.appendNewline")
          .describedAs("Whether a line feed follows each event, in the two text formats.");
  public static final Setting<HdfsCodec> COMPRESSION =
      Setting.named("compression", parsed("codec", HdfsCodec::parse))
          .orElse("none")
          .flumeKey("hdfs.codeC")
          .needs(
              (codec, settings) ->
                  codec.isWellKnown()
                      ? List.of()
                      : List.of(new Need(Need.Kind.LOAD_CLASS, codec.hadoopClass())))
          .describedAs("none, gzip, zstd, snappy, bzip2, deflate, lz4, or a Hadoop codec's class.");
  public static final Setting<Boolean> COMPRESS_WHOLE_FILE =
      Setting.named("compressWholeFile", FLAG)
          .orElse("false")
          .describedAs(
              "Puts the codec around an Avro file, as in .avro.gz, and not on its blocks.");
  public static final Setting<URI> SCHEMA_URL =
      Setting.named("schemaUrl", parsed("URL", HdfsSinkType::schemaUrl))
          .flumeKey("serializer.schemaURL")
          .needs(
              (url, settings) ->
                  url.getScheme() == null || url.getScheme().equals("file")
                      ? List.of(new Need(Need.Kind.READ_FILE, url.getPath()))
                      : List.of())
          .describedAs(
              "For avro_records: a file, hdfs or http URL with the schema of events that hold none.");
  public static final Setting<Integer> MAX_OPEN_FILES =
      Setting.named("maxOpenFiles", integer(1, Integer.MAX_VALUE))
          .orElse("500")
          .flumeKey("hdfs.maxOpenFiles")
          .describedAs("Past this many open files, the least recently used are finished.");
  public static final Setting<String> CREDENTIAL =
      Setting.named("credential", SettingTypes.CREDENTIAL_NAME)
          .needs(
              (name, settings) ->
                  List.of(
                      new Need(
                          Need.Kind.USE_CREDENTIAL, name, List.of(settings.get(PATH).fixedPart()))))
          .describedAs(
              "The credential file on the host with the keytab or secrets to log in with.");

  public static final Setting<String> KERBEROS_PRINCIPAL =
      Setting.named("kerberos.principal", TEXT)
          .flumeKey("hdfs.kerberosPrincipal")
          .describedAs("Who the sink logs in as. _HOST stands for the host's full name.");
  public static final Setting<String> KERBEROS_KEYTAB =
      Setting.named("kerberos.keytab", TEXT)
          .flumeKey("hdfs.kerberosKeytab")
          .needs(Need.Kind.READ_FILE)
          .describedAs("The file on the host that holds the principal's keys.");
  public static final Setting<String> PROXY_USER =
      Setting.named("proxyUser", TEXT)
          .flumeKey("hdfs.proxyUser")
          .needs(Need.Kind.ACT_AS_USER)
          .describedAs("The user on whose behalf files are written.");
  public static final Setting<Duration> CALL_TIMEOUT =
      Setting.named("callTimeout", DURATION)
          .orElse("30s")
          .flumeKey("hdfs.callTimeout", MILLISECONDS)
          .describedAs("How long to wait for a server's reply. 0 leaves it to Hadoop.");

  public static final Setting<Map<String, String>> HADOOP =
      Setting.named("hadoop", SettingTypes.TEXT_MAP)
          .needs(
              (keys, settings) ->
                  keys.keySet().stream()
                      .map(key -> new Need(Need.Kind.SET_HADOOP_KEY, key))
                      .toList())
          .describedAs("Keys for the Hadoop client, such as dfs.replication. No secrets.");

  public static final ComponentType TYPE =
      new ComponentType(
          "hdfs",
          "org.apache.flume.sink.hdfs.HDFSEventSink",
          "Writes files to HDFS, or to any other Hadoop file system, exactly once.",
          List.of(
              PATH,
              FILE_PREFIX,
              FILE_SUFFIX,
              IN_USE_PREFIX,
              IN_USE_SUFFIX,
              ROLL_INTERVAL,
              ROLL_SIZE,
              ROLL_COUNT,
              ROLL_IDLE,
              TIME_ZONE,
              ROUND,
              USE_LOCAL_TIME,
              MARKERS,
              MARKER_GRACE,
              FORMAT,
              APPEND_NEWLINE,
              COMPRESSION,
              COMPRESS_WHOLE_FILE,
              SCHEMA_URL,
              MAX_OPEN_FILES,
              CREDENTIAL,
              KERBEROS_PRINCIPAL,
              KERBEROS_KEYTAB,
              PROXY_USER,
              CALL_TIMEOUT,
              HADOOP),
          HdfsSinkType::conflicts);

  private HdfsSinkType() {}

  private static URI schemaUrl(String text) {
    if (text.startsWith("http")) {
      return HttpSinkType.endpoint(text);
    }
    if (Secrets.hasUrlWithPassword(text)) {
      throw new InvalidValueException(Secrets.IN_URL);
    }
    try {
      URI url = new URI(text);
      if (List.of("file", "hdfs").contains(Objects.requireNonNullElse(url.getScheme(), "file"))
          && url.getPath() != null
          && url.getPath().startsWith("/")) {
        return url;
      }
    } catch (URISyntaxException e) {
      throw new InvalidValueException("it is not a valid URL: " + e.getReason());
    }
    throw new InvalidValueException("it must begin with file:///, hdfs://, http:// or https://");
  }

  static List<String> formatConflicts(Settings settings) {
    boolean inBlocks = settings.get(FORMAT).isAvro() && !settings.get(COMPRESS_WHOLE_FILE);
    return inBlocks && settings.get(COMPRESSION).avroName() == null
        ? List.of("Avro files are compressed with deflate, snappy, zstd or bzip2, or not at all")
        : List.of();
  }

  private static List<String> hadoopConflicts(Settings settings) {
    List<String> conflicts = new ArrayList<>();
    for (Map.Entry<String, String> entry : settings.get(HADOOP).entrySet()) {
      String key = "the Hadoop key " + Printable.quoted(entry.getKey());
      if (Secrets.isSecretKey(entry.getKey())) {
        conflicts.add(key + " holds a secret; " + Secrets.ADVICE);
      } else if (entry.getValue().contains("${")) {
        conflicts.add(key + " cannot hold ${...}, which Hadoop would fill in from the host");
      }
    }
    return conflicts;
  }

  private static List<String> conflicts(Settings settings) {
    List<String> conflicts = hadoopConflicts(settings);
    if (settings.find(CREDENTIAL).isPresent()) {
      if (settings.find(KERBEROS_PRINCIPAL).isPresent()) {
        conflicts.add("set either 'credential' or 'kerberos', not both");
      }
      if (settings.find(PATH).filter(path -> !path.fixedFolder().startsWith("/")).isPresent()) {
        conflicts.add("with a credential, 'path' must be absolute");
      }
    }
    if (settings.find(KERBEROS_PRINCIPAL).isPresent()
        != settings.find(KERBEROS_KEYTAB).isPresent()) {
      conflicts.add("Kerberos needs both a principal and a keytab");
    }
    conflicts.addAll(formatConflicts(settings));
    try {
      Rounding.of(settings.get(ROUND));
      conflicts.addAll(Markers.conflicts(settings));
    } catch (InvalidValueException e) {
      conflicts.add("'round' is not valid: " + e.getMessage());
    }
    return conflicts;
  }
}
