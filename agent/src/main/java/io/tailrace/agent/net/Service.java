package io.tailrace.agent.net;

import io.tailrace.topology.setting.IpRule;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * What a source offers on a port.
 *
 * @param idle how long a client may be silent between frames
 * @param guard if present, the port speaks TLS, and admits only whom the guard allows
 * @param wrapping around the frames of clients that are no members of the cluster
 * @param filter decides by a client's address, before anything is read
 * @param refused hears, on the network's thread, of each client that never became a {@link
 *     Connection}
 * @param wake is run when there is news
 */
public record Service(
    Framing framing,
    Duration idle,
    Optional<Guard> guard,
    Wrapping wrapping,
    List<IpRule> filter,
    Consumer<Refusal> refused,
    Runnable wake) {

  public Service(
      Framing framing,
      Duration idle,
      Optional<Guard> guard,
      Consumer<Refusal> refused,
      Runnable wake) {
    this(framing, idle, guard, Wrapping.NONE, List.of(), refused, wake);
  }
}
