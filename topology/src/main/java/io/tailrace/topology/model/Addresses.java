package io.tailrace.topology.model;

import java.util.Locale;
import java.util.Set;

/** What can be told about addresses from their spelling, with no look-up. */
public final class Addresses {
  private static final Set<String> WILDCARDS = Set.of("0.0.0.0", "::", "[::]", "0");

  private Addresses() {}

  public static boolean isWildcard(String address) {
    return WILDCARDS.contains(address);
  }

  public static boolean isLoopback(String address) {
    return canonical(address).startsWith("127.") || address.equals("::1");
  }

  private static boolean same(String one, String other) {
    return canonical(one).equals(canonical(other));
  }

  /** Whether listeners on one port of one host, bound to these addresses, would clash. */
  public static boolean overlap(String one, String other) {
    return isWildcard(one) || isWildcard(other) || same(one, other);
  }

  public static String canonical(String address) {
    return address.equalsIgnoreCase("localhost") ? "127.0.0.1" : address.toLowerCase(Locale.ROOT);
  }
}
