package io.tailrace.topology.importer;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Filter;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.setting.Settings;
import java.util.List;
import java.util.stream.Stream;

/**
 * A sink as YAML has it, with what Flume's channel, selector and sink group gave it.
 *
 * @param to empty unless it is an avro sink
 */
record Outlet(
    Component sink, List<String> from, Filter filter, List<Target> to, List<Target> failover) {
  /** Where an avro sink sends. */
  record Target(String host, long port) {
    static Target of(Component sink) {
      Settings settings = Settings.of(sink);
      return new Target(settings.get(AvroSinkType.HOST), settings.get(AvroSinkType.REMOTE_PORT));
    }

    @Override
    public String toString() {
      return Addresses.withPort(host, Long.toString(port));
    }
  }

  List<Target> targets() {
    return Stream.concat(to.stream(), failover.stream()).toList();
  }
}
