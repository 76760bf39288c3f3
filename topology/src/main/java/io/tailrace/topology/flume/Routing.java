package io.tailrace.topology.flume;

import static io.tailrace.topology.text.Printable.quoted;

import java.util.List;
import java.util.Optional;

/** The keys that decide which of a source's events reach which channel. */
final class Routing {
  private Routing() {}

  /** This version takes every event, unchanged, to every channel of its source. */
  static void refuseUnsupported(Keys source) {
    Optional<Property> list = source.take("interceptors");
    Keys interceptors = source.split("interceptors");
    for (String name : list.map(Keys::words).orElse(List.of())) {
      Optional<Property> type = interceptors.split(name).take("type");
      source.unsupported(
          type.orElseGet(list::get),
          "the interceptor " + quoted(type.map(Property::value).orElse(name)));
    }
    interceptors.finish();

    Optional<Property> selector =
        source
            .take("selector.type")
            .filter(
                type ->
                    !Components.names(
                        type,
                        "replicating",
                        "org.apache.flume.channel.ReplicatingChannelSelector"));
    if (selector.isPresent()) {
      source.unsupported(selector.get(), "the selector " + quoted(selector.get().value()));
      source.split("selector");
    }
    source
        .take("selector.optional")
        .ifPresent(optional -> source.unsupported(optional, "an optional channel"));
  }
}
