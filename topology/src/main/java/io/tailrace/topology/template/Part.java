package io.tailrace.topology.template;

/** A piece of one name in a template. */
sealed interface Part {
  record Literal(String text) implements Part {}

  record Time(TimeEscape escape) implements Part {}

  record Header(String name) implements Part {}

  record Host(HostEscape escape) implements Part {}
}
