package io.tailrace.cli.trial;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.NodeBlueprint;
import io.tailrace.proto.plan.SourcePlan;
import io.tailrace.topology.component.AvroSinkType;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.model.Listening;
import io.tailrace.topology.setting.Settings;
import java.util.List;
import java.util.Optional;

/**
 * A source, and its node.
 *
 * @param flume whether its name, and those of the node's sinks, lack the node's
 */
record Inlet(NodeBlueprint node, SourcePlan plan, boolean flume) {
  /** NODE.SOURCE */
  String name() {
    return qualified(plan.getSource().getName());
  }

  String qualified(String component) {
    return flume ? node.getName() + "." + component : component;
  }

  /** The sources among these that one of its node's sinks may send to. */
  List<Inlet> receiversOf(Component sink, List<Inlet> all) {
    if (!flume) {
      String named = node.getReceiversOrDefault(sink.getName(), "");
      return all.stream().filter(inlet -> inlet.name().equals(named)).toList();
    }
    Settings settings = Settings.of(sink);
    if (!sink.getType().equals(AvroSinkType.TYPE.name())
        || !settings.isSet(AvroSinkType.HOST)
        || !settings.isSet(AvroSinkType.REMOTE_PORT)) {
      return List.of();
    }
    String host = settings.get(AvroSinkType.HOST);
    long port = settings.get(AvroSinkType.REMOTE_PORT);
    // An agent that sends to another host's port does not mean its own.
    boolean local = Addresses.isLocal(host);
    return all.stream()
        .filter(inlet -> inlet.listensAt(host, port))
        .filter(inlet -> local || !inlet.node().getName().equals(node.getName()))
        .toList();
  }

  /**
   * Asks less than {@link Listening#isAt}: a Flume file seldom says where its agents run, and a
   * trial that stopped at each hop would show little.
   */
  private boolean listensAt(String host, long port) {
    Component source = plan.getSource();
    return Listening.isReceiver(source)
        && Listening.port(source).equals(Optional.of(port))
        && Listening.bind(source).filter(bind -> !Addresses.overlap(bind, host)).isEmpty();
  }
}
