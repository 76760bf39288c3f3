package io.tailrace.topology.importer;

import static io.tailrace.topology.importer.Note.Kind.CHANGED;
import static io.tailrace.topology.importer.Note.Kind.HOSTS;

import io.tailrace.topology.importer.Agent.Receiver;
import io.tailrace.topology.importer.Outlet.Target;
import io.tailrace.topology.model.Addresses;
import io.tailrace.topology.model.Listening;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** Joins avro sinks to the sources that they send to. A sink in doubt keeps its host and port. */
final class Hops {
  private final List<Agent> agents;

  private Hops(List<Agent> agents) {
    this.agents = agents;
  }

  /** Adds a copy of an agent for each further host that evidently runs it. */
  static void join(List<Agent> agents) {
    Hops hops = new Hops(agents);
    // What the files state goes before what is only likely.
    hops.joinBy(hops::stated);
    hops.joinBy(hops::likely);
  }

  private void joinBy(BiFunction<Agent, Target, Optional<Receiver>> rule) {
    for (int at = 0; at < agents.size(); at++) {
      Agent sender = agents.get(at);
      for (Target target : targetsOf(sender).distinct().toList()) {
        if (!sender.receivers.containsKey(target)) {
          rule.apply(sender, target).ifPresent(receiver -> connect(sender, target, receiver));
        }
      }
    }
  }

  private Optional<Receiver> stated(Agent sender, Target target) {
    List<Receiver> fitting =
        listeners(sender, target).filter(receiver -> isAt(receiver, target.host())).toList();
    List<Receiver> inSameFile =
        fitting.stream().filter(receiver -> receiver.agent().file.equals(sender.file)).toList();
    return Stream.of(fitting, inSameFile)
        .filter(found -> found.size() == 1)
        .map(found -> found.get(0))
        .findFirst();
  }

  /** Those that listen on every address will do if it makes no difference which one is meant. */
  private Optional<Receiver> likely(Agent sender, Target target) {
    Optional<Receiver> stated = stated(sender, target);
    if (stated.isPresent() || Addresses.isLoopback(target.host())) {
      return stated;
    }
    List<Receiver> open =
        listeners(sender, target)
            .filter(receiver -> Addresses.isWildcard(bindOf(receiver)))
            .toList();
    if (open.stream()
            .map(receiver -> List.of(receiver.agent().sources, receiver.agent().outlets))
            .distinct()
            .count()
        != 1) {
      return Optional.empty();
    }
    Receiver chosen =
        open.stream()
            .filter(receiver -> receiver.agent().address.isEmpty())
            .findFirst()
            .orElseGet(() -> copyOf(open.get(0)));
    chosen
        .agent()
        .note(
            CHANGED,
            "%s is taken to run on %s, since it listens on port %d"
                .formatted(chosen.agent(), target.host(), target.port()));
    return Optional.of(chosen);
  }

  private Receiver copyOf(Receiver original) {
    Agent copy = original.agent().copy();
    agents.add(copy);
    return new Receiver(copy, original.source());
  }

  private static void connect(Agent sender, Target target, Receiver receiver) {
    sender.receivers.put(target, receiver);
    if (Addresses.isLoopback(bindOf(receiver))) {
      sender.note(
          HOSTS,
          "it sends to %s, so it must share a host with %s".formatted(target, receiver.agent()));
    } else if (receiver.agent().address.isEmpty() && !Addresses.isLocal(target.host())) {
      receiver.agent().address = target.host();
    }
  }

  /** Leaves out those that would close a loop. */
  private Stream<Receiver> listeners(Agent sender, Target target) {
    return agents.stream()
        .flatMap(agent -> agent.sources.stream().map(source -> new Receiver(agent, source)))
        .filter(each -> Listening.isReceiver(each.source()))
        .filter(each -> Listening.port(each.source()).equals(Optional.of(target.port())))
        .filter(each -> !each.agent().reaches(sender));
  }

  private static boolean isAt(Receiver receiver, String host) {
    Agent agent = receiver.agent();
    return Listening.isAt(
        host, bindOf(receiver), agent.address, List.of(agent.flumeName, agent.fileStem()));
  }

  private static String bindOf(Receiver receiver) {
    return Listening.bind(receiver.source()).orElseThrow();
  }

  private static Stream<Target> targetsOf(Agent sender) {
    return sender.outlets.stream().flatMap(outlet -> outlet.targets().stream());
  }
}
