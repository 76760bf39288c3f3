package io.tailrace.topology.flume;

import static io.tailrace.topology.component.HdfsSinkType.COMPRESSION;
import static io.tailrace.topology.component.HdfsSinkType.FILE_PREFIX;
import static io.tailrace.topology.component.HdfsSinkType.FILE_SUFFIX;
import static io.tailrace.topology.component.HdfsSinkType.FORMAT;
import static io.tailrace.topology.component.HdfsSinkType.IN_USE_SUFFIX;
import static io.tailrace.topology.component.HdfsSinkType.ROLL_INTERVAL;
import static io.tailrace.topology.component.HdfsSinkType.ROUND;
import static io.tailrace.topology.component.HdfsSinkType.TIME_ZONE;
import static io.tailrace.topology.setting.SettingTypes.LOCAL_ZONE;
import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.HdfsSinkType.Format;
import io.tailrace.topology.setting.FlumeUnit;
import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.text.Suggestions;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;

/** Flume's keys for the hdfs sink, and its defaults where they decide what files there are. */
final class HdfsKeys {

  private static final Map<String, Integer> MOST_ROUND_VALUE =
      Map.of("second", 60, "minute", 60, "hour", 24);

  private final Translation sink;
  private final Keys keys;

  private HdfsKeys(Translation sink) {
    this.sink = sink;
    this.keys = sink.keys();
  }

  static void translate(Translation sink) {
    HdfsKeys hdfs = new HdfsKeys(sink);
    hdfs.namesAndRolling();
    hdfs.timeZone();
    hdfs.rounding();
    hdfs.fileType();
  }

  private void namesAndRolling() {
    sink.preset(FILE_PREFIX, "FlumeData");
    sink.preset(ROLL_INTERVAL, "30s");
    if (keys.flag("hdfs.emptyInUseSuffix")) {
      keys.ignore("hdfs.inUseSuffix");
      sink.preset(IN_USE_SUFFIX, "");
    }
    keys.ignore("hdfs.batchSize", "hdfs.threadsPoolSize", "hdfs.rollTimerPoolSize");
    keys.ignore("hdfs.closeTries", "hdfs.retryInterval", "hdfs.minBlockReplicas");
    keys.ignore("hdfs.useRawLocalFileSystem", "serializer.syncIntervalBytes");
  }

  private void timeZone() {
    sink.preset(TIME_ZONE, LOCAL_ZONE);
    keys.take("hdfs.timeZone")
        .ifPresent(given -> sink.draft().set(TIME_ZONE, keys.parse(given, HdfsKeys::zone)));
  }

  /** Flume knows zones by {@link TimeZone}'s names, which are not all {@link ZoneId}'s. */
  private static Value zone(String text) {
    TimeZone zone = TimeZone.getTimeZone(text);
    if (zone.getID().equals("GMT") && !text.equals("GMT")) {
      throw new InvalidValueException(
          quoted(text)
              + " is not a time zone, such as Asia/Shanghai or GMT+8; Flume would use GMT"
              + Suggestions.hint(text, ZoneId.getAvailableZoneIds()));
    }
    return TIME_ZONE.type().parse(zone.getID());
  }

  private void rounding() {
    if (!keys.flag("hdfs.round")) {
      keys.ignore("hdfs.roundUnit", "hdfs.roundValue");
      return;
    }
    Optional<Property> givenUnit = keys.take("hdfs.roundUnit");
    Optional<Property> givenValue = keys.take("hdfs.roundValue");
    String unit = givenUnit.map(given -> given.value().toLowerCase(Locale.ROOT)).orElse("second");
    Integer most = MOST_ROUND_VALUE.get(unit);
    if (most == null) {
      keys.warn(givenUnit.get(), "not second, minute or hour, so nothing is rounded, as in Flume");
      return;
    }
    long value =
        givenValue
            .flatMap(given -> keys.parse(given, SettingTypes.integer(1, most)::parse))
            .map(Value::getNumber)
            .orElse(1L);
    sink.preset(ROUND, value + unit);
  }

  private void fileType() {
    Optional<Property> type = keys.take("hdfs.fileType");
    Optional<Property> codec = keys.take("hdfs.codeC");
    codec.ifPresent(given -> sink.set(COMPRESSION, given, FlumeUnit.NONE));
    switch (type.map(given -> given.value().toLowerCase(Locale.ROOT)).orElse("sequencefile")) {
      case "sequencefile" -> sequenceFile();
      case "datastream" -> {
        codec.ifPresent(given -> keys.error(given, "a codec needs the fileType CompressedStream"));
        stream(false);
      }
      case "compressedstream" -> {
        if (codec.isEmpty()) {
          keys.error(type.get(), "CompressedStream needs " + quoted(keys.fullKey("hdfs.codeC")));
        }
        stream(true);
      }
      default -> {
        String name = type.get().value();
        List<String> types = List.of("DataStream", "CompressedStream", "SequenceFile");
        keys.error(
            type.get(), quoted(name) + " is not a file type" + Suggestions.hintOrList(name, types));
        stream(false);
      }
    }
  }

  private void sequenceFile() {
    Optional<Property> format = keys.take("hdfs.writeFormat");
    String name = format.map(Property::value).orElse("Writable");
    if (name.equalsIgnoreCase("Text")) {
      format(Format.SEQUENCE_TEXT);
    } else if (name.equalsIgnoreCase("Writable")) {
      format(Format.SEQUENCE);
    } else {
      keys.error(
          format.get(), "this version has the formats Writable and Text, not " + quoted(name));
    }
    keys.take("serializer")
        .ifPresent(given -> keys.warn(given, "ignored, as in Flume: the fileType is SequenceFile"));
    keys.split("serializer");
  }

  private void stream(boolean compressed) {
    keys.ignore("hdfs.writeFormat");
    if (SerializerKeys.translate(sink, "serializer", compressed).isAvro() && !compressed) {
      sink.preset(FILE_SUFFIX, "");
    }
  }

  private void format(Format format) {
    sink.preset(FORMAT, format.name());
  }
}
