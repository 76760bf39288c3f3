package io.tailrace.topology.flume;

import static io.tailrace.topology.text.Printable.quoted;
import static java.util.Objects.requireNonNull;

import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.component.AvroSourceType;
import io.tailrace.topology.component.NetcatSourceType;
import io.tailrace.topology.setting.Setting;
import java.util.List;

/** Flume's keys for the avro source and sink, and the netcat source. */
final class NetworkKeys {
  private static final long LEAST_TIMEOUT_MILLIS = 1000;

  private NetworkKeys() {}

  static void translateNetcatSource(Translation source) {
    require(source, NetcatSourceType.BIND);
    source.keys().ignore("max-line-length");
  }

  static void translateAvroSource(Translation source) {
    Keys keys = source.keys();
    require(source, AvroSourceType.BIND);
    refuseTlsAndDeflate(keys);
    keys.take("ipFilter")
        .filter(keys::isTrue)
        .ifPresent(on -> keys.unsupported(on, "an IP filter"));
    keys.ignore("threads", "ipFilterRules", "keystore", "keystore-password", "keystore-type");
  }

  static void translateAvroSink(Translation sink) {
    Keys keys = sink.keys();
    refuseTlsAndDeflate(keys);
    for (Setting<?> timeout : List.of(AvroSinkType.CONNECT_TIMEOUT, AvroSinkType.REQUEST_TIMEOUT)) {
      keys.take(requireNonNull(timeout.flumeKey()))
          .ifPresent(given -> setTimeout(sink, timeout, given));
    }
    keys.ignore("reset-connection-interval", "maxIoWorkers", "compression-level");
    keys.ignore("trust-all-certs", "truststore", "truststore-password", "truststore-type");
  }

  private static void setTimeout(Translation sink, Setting<?> timeout, Property given) {
    if (sink.keys().number(given).filter(millis -> millis < LEAST_TIMEOUT_MILLIS).isPresent()) {
      sink.keys().warn(given, "under 1000 ms means " + timeout.fallback() + ", as in Flume");
    } else {
      sink.set(timeout, given, timeout.flumeUnit());
    }
  }

  /** For a setting that has a default in YAML, but not in Flume. */
  private static void require(Translation component, Setting<?> setting) {
    component
        .keys()
        .require(requireNonNull(setting.flumeKey()), component.subject())
        .ifPresent(given -> component.set(setting, given, setting.flumeUnit()));
  }

  private static void refuseTlsAndDeflate(Keys keys) {
    keys.take("ssl").filter(keys::isTrue).ifPresent(on -> keys.unsupported(on, "TLS"));
    keys.take("compression-type")
        .filter(type -> !type.value().equalsIgnoreCase("none"))
        .ifPresent(type -> keys.unsupported(type, "the compression " + quoted(type.value())));
    keys.ignore("include-protocols", "exclude-protocols");
    keys.ignore("include-cipher-suites", "exclude-cipher-suites");
  }
}
