package io.tailrace.e2e.benchmark.width;

import static io.tailrace.e2e.benchmark.width.Settings.AVRO_SINK;
import static io.tailrace.e2e.benchmark.width.Settings.AVRO_SOURCE;
import static io.tailrace.e2e.benchmark.width.Settings.DEFLATE;
import static io.tailrace.e2e.benchmark.width.Settings.EXEC;
import static io.tailrace.e2e.benchmark.width.Settings.FILE_ROLL;
import static io.tailrace.e2e.benchmark.width.Settings.HDFS;
import static io.tailrace.e2e.benchmark.width.Settings.HTTP_SINK;
import static io.tailrace.e2e.benchmark.width.Settings.KAFKA_SINK;
import static io.tailrace.e2e.benchmark.width.Settings.KAFKA_SOURCE;
import static io.tailrace.e2e.benchmark.width.Settings.SPOOLDIR;
import static io.tailrace.e2e.benchmark.width.Settings.TAILDIR;
import static io.tailrace.e2e.benchmark.width.Settings.TLS_CLIENT;
import static io.tailrace.e2e.benchmark.width.Settings.TLS_SERVER;
import static io.tailrace.e2e.benchmark.width.Settings.extractor;
import static io.tailrace.e2e.benchmark.width.Settings.intercepted;
import static io.tailrace.e2e.benchmark.width.Settings.listener;

import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Every case that ships logs. */
final class Cases {
  private static final String SYSLOG = "<134>1 2024-03-01T10:15:00Z web1 ";
  private static final Inlet.Maker GBK_FILES = Inlets.files(4, Charset.forName("GBK"));
  private static final String STATUS = extractor("status", "HTTP/1.1\" (\\d+)");
  private static final String HEADED = "sink.serializer = header_and_text\n";
  private static final String OWN_FOLDER = "sink.directory = @dir@/out/@sink@\n";
  private static final String AVRO_FILE = "serializer = avro_event\n";

  /** Flume hands each event to another thread and waits, so it needs several to fill a core. */
  private static final int HDFS_SINKS = 4;

  private static final String ONE_NODE =
      """
      name: width
      nodes:
        edge:
          sources:
            in: {type: taildir, paths: ["@dir@/logs/*.log"], hostHeader: "", fileHeader: "", %s}
          sinks:
            out: {%s}
      """;
  private static final String LOCAL_FILES = "type: file_roll, directory: \"@dir@/out\"";
  private static final String SECOND_NODE =
      """
        collector:
          sources:
            in: {type: avro, port: @hop@}
          sinks:
            out: {%s}
      """
          .formatted(LOCAL_FILES);

  private Cases() {}

  static List<Case> all() {
    return Stream.of(sources(), sinks(), hops(), interceptors(), selectors(), inputs())
        .flatMap(List::stream)
        .toList();
  }

  private static List<Case> sources() {
    return List.of(
        flow("taildir", TAILDIR, FILE_ROLL),
        flow("spooldir", SPOOLDIR, FILE_ROLL),
        flow("exec", EXEC, FILE_ROLL).from(Inlets::pipe),
        flow("netcat", listener("netcat"), FILE_ROLL).from(Inlets.tcp("")),
        flow("netcatudp", listener("netcatudp") + "remoteAddress = from", FILE_ROLL)
            .from(Inlets.udp("")),
        flow("syslogtcp", listener("syslogtcp"), FILE_ROLL).from(Inlets.tcp(SYSLOG)),
        flow(
                "multiport_syslogtcp",
                listener("multiport_syslogtcp") + "readBufferSize = 65536\nbatchSize = 1000",
                FILE_ROLL)
            .from(Inlets.tcp(SYSLOG)),
        flow("syslogudp", listener("syslogudp"), FILE_ROLL).from(Inlets.udp(SYSLOG)),
        flow("http_source", listener("http"), FILE_ROLL).from(Inlets::http),
        flow("kafka_source", KAFKA_SOURCE, FILE_ROLL).from(Kafka::inlet));
  }

  private static List<Case> sinks() {
    return List.of(
        flow("kafka_sink", TAILDIR, KAFKA_SINK).to(Kafka::outlet),
        flow("null", TAILDIR, "type = null\nbatchSize = @batch@").to(Outlets::counter),
        flow("http_sink", TAILDIR, HTTP_SINK).to(Outlets::http),
        hdfs("text", "", Format::text),
        hdfs("header_and_text", "serializer = header_and_text", Format::text)
            .storing(line -> "{} " + line),
        hdfs("sequence", "hdfs.fileType = SequenceFile", Format::sequence),
        hdfs(
            "sequence_snappy",
            "hdfs.fileType = SequenceFile\nhdfs.codeC = snappy",
            Format::sequence),
        hdfs("avro", AVRO_FILE, Format::avro),
        hdfs("avro_snappy", AVRO_FILE + "serializer.compressionCodec = snappy", Format::avro),
        compressed("gzip"),
        compressed("deflate"),
        compressed("bzip2"),
        compressed("snappy"),
        compressed("lz4"),
        compressed("zstd").notInFlume());
  }

  private static List<Case> hops() {
    Agents managed =
        Agents.topology(
            ONE_NODE.formatted("", "type: avro, to: collector.in") + SECOND_NODE,
            "edge",
            "collector");
    AgentFile sender = AgentFile.of(TAILDIR, AVRO_SINK, 1);
    AgentFile receiver = AgentFile.of(AVRO_SOURCE, FILE_ROLL, 1);
    return List.of(
        new Case("avro", hop("", "")),
        new Case("avro_deflate", hop(DEFLATE, DEFLATE)),
        new Case("avro_tls", hop(TLS_CLIENT, TLS_SERVER)),
        new Case("managed_tls", managed.orInFlume(hop(TLS_CLIENT, TLS_SERVER))),
        new Case(
            "link_50ms",
            Agents.one(receiver)
                .fedBy(Agents.link(Duration.ofMillis(50)))
                .fedBy(Agents.one(AgentFile.of(TAILDIR, AVRO_SINK + "port = @far@", 2)))),
        new Case("avro_from_flume", Agents.one(receiver).fedBy(Agents.flume(sender))),
        new Case("avro_to_flume", Agents.flume(receiver).fedBy(Agents.one(sender))));
  }

  private static List<Case> interceptors() {
    String team = "type = static\nkey = team\nvalue = web";
    String uuid = "type = org.apache.flume.sink.solr.morphline.UUIDInterceptor$Builder";
    return List.of(
        headed("timestamp", "timestamp=\\d{13}", "type = timestamp"),
        headed("host", "host=[^}]+", "type = host"),
        headed("static", "team=web", team),
        headed("remove_header", "", team, "type = remove_header\nwithName = team"),
        headed("uuid", "id=[-0-9a-f]{36}", uuid),
        flow(
                "regex_filter",
                intercepted("type = regex_filter\nregex = \" 40[34] \nexcludeEvents = true"),
                FILE_ROLL)
            .storing(line -> isNotFound(line) ? "" : line),
        flow("regex_extractor", intercepted(STATUS), FILE_ROLL + HEADED)
            .storing(line -> (isNotFound(line) ? "{status=404} " : "{status=200} ") + line),
        flow(
                "search_replace",
                intercepted(
                    "type = search_replace\nsearchPattern = item=\\d+\nreplaceString = item=?"),
                FILE_ROLL)
            .storing(line -> line.replaceAll("item=\\d+", "item=?")));
  }

  private static List<Case> selectors() {
    String byStatus =
        "selector.type = multiplexing\nselector.header = status\nselector.mapping.404 = b\nselector.default = a";
    return List.of(
        forked("replicating", TAILDIR, OWN_FOLDER)
            .storing(line -> "out0/" + line + "\nout1/" + line),
        forked("multiplexing", intercepted(STATUS) + byStatus, OWN_FOLDER)
            .storing(line -> (isNotFound(line) ? "out1/" : "out0/") + line),
        // Flume 1.11.0 fails to configure this source with it.
        forked(
                "load_balancing",
                TAILDIR + "selector.type = load_balancing",
                "sink.pathManager.prefix = @sink@")
            .notInFlume());
  }

  private static List<Case> inputs() {
    String time =
        extractor("timestamp", "^(\\S+)")
            + "serializers.s.type = org.apache.flume.interceptor.RegexExtractorInterceptorMillisSerializer\n"
            + "serializers.s.pattern = yyyy-MM-dd'T'HH:mm:ss.SSS";
    String byHour = HDFS + "hdfs.useLocalTimeStamp = false\nhdfs.path = @hdfs@/%Y-%m-%dT%H";
    return List.of(
        flow("lines_30B", TAILDIR, FILE_ROLL).of(Logs::tiny),
        new Case("lines_100KB", Agents.one(AgentFile.of(TAILDIR, FILE_ROLL, 1).inBatchesOf(50)))
            .of(Logs::huge),
        flow("incompressible", TAILDIR, FILE_ROLL).of(Logs::noise),
        flow("gbk_spooldir", SPOOLDIR + "inputCharset = GBK", FILE_ROLL)
            .of(Logs::chinese)
            .from(GBK_FILES),
        yaml("gbk_taildir", "charset: GBK", "").of(Logs::chinese).from(GBK_FILES),
        yaml(
                "multiline",
                "multiline: {start: '^\\d{4}-', timeout: 200ms}",
                ", format: header_and_text")
            .of(Logs::traces)
            .storing(event -> "{} " + event),
        flow("files_1000", TAILDIR, FILE_ROLL).inFiles(1_000),
        flow("files_10000", TAILDIR, FILE_ROLL).inFiles(10_000),
        new Case("event_time", Agents.one(AgentFile.of(intercepted(time), byHour, HDFS_SINKS)))
            .of(Logs::timed)
            .to(Outlets.hdfs(Format::text))
            .storing(line -> line.substring(0, line.indexOf(':')) + "/" + line),
        // Last, since the NameNode counts the blocks that they leave open for many minutes.
        buckets(50),
        // Flume stores lines twice here.
        buckets(500).to(Outlets.hdfsInSmallBlocks(Format::text)).notInFlume());
  }

  private static Case flow(String name, String source, String sink) {
    return new Case(name, Agents.one(AgentFile.of(source, sink, 1)));
  }

  private static Case forked(String name, String source, String sink) {
    return new Case(name, Agents.one(AgentFile.forked(source, FILE_ROLL + sink)));
  }

  private static Case yaml(String name, String source, String sink) {
    return new Case(name, Agents.topology(ONE_NODE.formatted(source, LOCAL_FILES + sink), "edge"))
        .notInFlume();
  }

  private static Case headed(String name, String headers, String... interceptors) {
    return flow(name, intercepted(interceptors), FILE_ROLL + HEADED)
        .to(Outlets.local(Format.headed(headers)))
        .storing(line -> "* " + line);
  }

  /** Idle files are finished, since not every format can be read while it is open. */
  private static Case hdfs(String name, String settings, Format format) {
    String sink = HDFS + "hdfs.idleTimeout = 1\n" + settings;
    return new Case("hdfs_" + name, Agents.one(AgentFile.of(TAILDIR, sink, HDFS_SINKS)))
        .to(Outlets.hdfs(format));
  }

  private static Case compressed(String codec) {
    return hdfs(codec, "hdfs.fileType = CompressedStream\nhdfs.codeC = " + codec, Format::text);
  }

  private static Case buckets(int count) {
    AgentFile file =
        AgentFile.of(
            intercepted(extractor("tenant", "^(\\S+)")), HDFS + "hdfs.path = @hdfs@/%{tenant}", 1);
    return new Case("buckets_" + count, Agents.one(file.inBatchesOf(20_000)))
        .of(Logs.tenants(count))
        .to(Outlets.hdfs(Format::text))
        .storing(line -> line.substring(0, line.indexOf(' ')) + "/" + line);
  }

  private static Agents hop(String sink, String source) {
    return Agents.one(AgentFile.of(AVRO_SOURCE + source, FILE_ROLL, 1))
        .fedBy(Agents.one(AgentFile.of(TAILDIR, AVRO_SINK + sink, 1)));
  }

  private static boolean isNotFound(String line) {
    return line.contains("\" 404 ");
  }
}
