package io.tailrace.topology.template;

/** The escapes that name the machine on which a sink runs: {@code %[localhost]} and so on. */
public enum HostEscape {
  LOCALHOST,
  IP,
  FQDN
}
