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
    return canonical(address).startsWith("127.") || same(address, "::1");
  }

  /** Whether a connection to it stays on the host that makes it. */
  public static boolean isLocal(String address) {
    return isLoopback(address) || isWildcard(address);
  }

  /** "collector1" for collector1.example.com, and nothing for an IP address. */
  public static String shortName(String host) {
    return host.matches("[\\d.]+|.*:.*") ? "" : host.replaceFirst("\\..*", "");
  }

  private static boolean same(String one, String other) {
    return canonical(one).equals(canonical(other));
  }

  /** Whether listeners on one port of one host, bound to these addresses, would clash. */
  public static boolean overlap(String one, String other) {
    return isWildcard(one) || isWildcard(other) || same(one, other);
  }

  public static String canonical(String address) {
    return address.equalsIgnoreCase("localhost")
        ? "127.0.0.1"
        : withoutBrackets(address).toLowerCase(Locale.ROOT);
  }

  /** "db1:4545", or "[::1]:4545". */
  public static String withPort(String host, String port) {
    return (host.contains(":") ? "[" + withoutBrackets(host) + "]" : host) + ":" + port;
  }

  /** A setting may have an IPv6 address with them or without. */
  private static String withoutBrackets(String address) {
    return address.replace("[", "").replace("]", "");
  }
}
