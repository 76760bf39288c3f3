package io.tailrace.agent.host;

import io.tailrace.agent.net.Network;
import java.util.HexFormat;
import java.util.random.RandomGenerator;

/**
 * All that the data path takes from its machine. A simulation replaces every part.
 *
 * @param random safe for any thread
 */
public record Host(
    String name,
    Clock clock,
    Disk disk,
    Network network,
    Scheduler scheduler,
    RandomGenerator random) {

  /** 64 random bits as 16 hex digits. */
  public String randomId() {
    return HexFormat.of().toHexDigits(random.nextLong());
  }
}
