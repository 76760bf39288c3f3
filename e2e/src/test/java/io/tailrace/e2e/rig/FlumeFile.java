package io.tailrace.e2e.rig;

import java.nio.file.Path;
import java.util.stream.Collectors;

/** Writes Flume configurations for an agent a1 with one source, one channel and one sink. */
public final class FlumeFile {
  public static final String LOGGER = "type = logger";

  private FlumeFile() {}

  /** The whole file, given the source's and the sink's settings without their prefixes. */
  public static String of(String source, String sink) {
    return """
        a1.sources = in
        a1.channels = queue
        a1.sinks = out
        a1.channels.queue.type = memory
        a1.channels.queue.capacity = 10000
        a1.channels.queue.transactionCapacity = 100
        a1.sources.in.channels = queue
        a1.sinks.out.channel = queue
        """
        + prefixed("a1.sources.in.", source)
        + prefixed("a1.sinks.out.", sink);
  }

  public static String prefixed(String prefix, String settings) {
    return settings.lines().map(line -> prefix + line + "\n").collect(Collectors.joining());
  }

  /** Reads a {@link io.tailrace.cli.demo.NumberedLog}: the current file, and the rotated ones. */
  public static String taildir(Path folder) {
    return """
        type = TAILDIR
        filegroups = current rotated
        filegroups.current = %1$s/app.log
        filegroups.rotated = %1$s/app-.*log
        positionFile = %1$s.position.json
        """
        .formatted(folder);
  }

  /** An avro or netcat source. */
  public static String listener(String type, int port) {
    return "type = %s\nbind = 127.0.0.1\nport = %s\n".formatted(type, port);
  }

  public static String avroSink(int port) {
    return "type = avro\nhostname = 127.0.0.1\nport = %s\n".formatted(port);
  }

  /** Plain text, rolled by time alone. */
  public static String hdfsSink(String path, int rollSeconds) {
    return hdfsSink(path, rollSeconds, 0);
  }

  public static String hdfsSink(String path, int rollSeconds, int rollBytes) {
    return """
        type = hdfs
        hdfs.path = %s
        hdfs.useLocalTimeStamp = true
        hdfs.fileType = DataStream
        hdfs.rollInterval = %s
        hdfs.rollCount = 0
        hdfs.rollSize = %s
        """
        .formatted(path, rollSeconds, rollBytes);
  }
}
