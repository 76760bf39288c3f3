package io.tailrace.agent.runtime;

import io.tailrace.agent.health.Causes;
import io.tailrace.agent.net.Network;
import io.tailrace.agent.net.UdpPorts;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.plan.SourcePlan;
import io.tailrace.topology.model.Listening;
import io.tailrace.topology.model.Port;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Tries a plan's ports before anything that runs is touched. */
final class PortCheck {
  private static final Set<String> EVERY_ADDRESS = Set.of("0.0.0.0", "::");

  private record Endpoint(String host, Port port) {
    static List<Endpoint> of(Component source) {
      return Listening.bind(source).stream()
          .flatMap(host -> Listening.ports(source).stream().map(port -> new Endpoint(host, port)))
          .toList();
    }

    boolean sharesAddressWith(Endpoint other) {
      return host.equals(other.host)
          || EVERY_ADDRESS.contains(host)
          || EVERY_ADDRESS.contains(other.host);
    }
  }

  private final Network network;

  /** By port, so that two checks at once do not take each other for the holder of a UDP port. */
  private final Map<Port, Object> locks = new ConcurrentHashMap<>();

  PortCheck(Network network) {
    this.network = network;
  }

  void check(Plan plan, List<Plan> running) throws PlanRefusedException {
    for (SourcePlan source : plan.getSourcesList()) {
      try {
        check(source.getSource(), plan.getTopology(), running);
      } catch (IOException e) {
        throw new PlanRefusedException(source.getSource().getName(), Causes.of(e));
      }
    }
  }

  /**
   * @param running the plans of all topologies
   */
  void check(Component source, String topology, List<Plan> running) throws IOException {
    for (Endpoint endpoint : Endpoint.of(source)) {
      check(endpoint, topology, running);
    }
  }

  private void check(Endpoint endpoint, String topology, List<Plan> running) throws IOException {
    boolean ours = false;
    for (Plan plan : running) {
      for (SourcePlan other : plan.getSourcesList()) {
        Optional<Endpoint> held =
            Endpoint.of(other.getSource()).stream()
                .filter(old -> old.port().equals(endpoint.port()))
                .findAny();
        if (plan.getTopology().equals(topology)) {
          ours |= held.isPresent();
        } else if (held.filter(endpoint::sharesAddressWith).isPresent()) {
          throw new IOException(
              "cannot listen on %s:%s: the port is in use by the source %s of the topology %s"
                  .formatted(
                      endpoint.host(),
                      endpoint.port(),
                      other.getSource().getName(),
                      plan.getTopology()));
        }
      }
    }
    synchronized (locks.computeIfAbsent(endpoint.port(), port -> new Object())) {
      // A port that the running plan holds will be free in time; its address may still be wrong.
      int number = ours ? 0 : endpoint.port().number();
      if (endpoint.port().udp()) {
        UdpPorts.bind(endpoint.host(), number).close();
      } else {
        network.tryPort(endpoint.host(), number);
      }
    }
  }
}
