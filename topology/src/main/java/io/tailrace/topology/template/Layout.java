package io.tailrace.topology.template;

import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says in which folder, and under which prefix, an event is filed. */
public final class Layout {
  /** Stands in for a header that is missing or empty. */
  public static final String NO_VALUE = "unknown";

  /**
   * Where events go.
   *
   * @param folder below the path's fixed part: empty, or names that each end with a slash
   * @param fallback why a value could not be used as it is, if one could not
   */
  public record Place(String folder, String prefix, @Nullable String fallback) {}

  private final List<List<Part>> names;
  private final ZoneId zone;
  private final Rounding rounding;
  private final Function<HostEscape, String> host;

  public Layout(
      PathTemplate path,
      PrefixTemplate prefix,
      ZoneId zone,
      Rounding rounding,
      Function<HostEscape, String> host) {
    this.names = Stream.concat(path.variableNames().stream(), prefix.names().stream()).toList();
    this.zone = zone;
    this.rounding = rounding;
    this.host = host;
  }

  /** The headers on which a place depends. */
  public List<String> headers() {
    return parts(Part.Header.class).map(Part.Header::name).distinct().toList();
  }

  /** Times within one multiple of this many milliseconds share a place; 0 if all times do. */
  public long timeStepMillis() {
    return parts(Part.Time.class).mapToLong(time -> time.escape().stepMillis()).min().orElse(0);
  }

  public Place place(long timeMillis, Map<String, String> headers) {
    Rendering rendering = new Rendering(timeMillis, headers);
    StringBuilder folder = new StringBuilder();
    for (List<Part> name : names.subList(0, names.size() - 1)) {
      folder.append(rendering.name(name, FileNames.MAX_BYTES)).append('/');
    }
    String prefix = rendering.name(names.get(names.size() - 1), FileNames.MAX_PREFIX_BYTES);
    return new Place(
        folder.toString(), prefix, rendering.fallbacks.stream().findFirst().orElse(null));
  }

  private <T> Stream<T> parts(Class<T> kind) {
    return names.stream().flatMap(List::stream).filter(kind::isInstance).map(kind::cast);
  }

  private final class Rendering {
    private final long timeMillis;
    private final ZonedDateTime rounded;
    private final Map<String, String> headers;
    private final List<String> fallbacks = new ArrayList<>();

    Rendering(long timeMillis, Map<String, String> headers) {
      this.timeMillis = timeMillis;
      this.rounded = rounding.apply(Instant.ofEpochMilli(timeMillis).atZone(zone));
      this.headers = headers;
    }

    String name(List<Part> parts, int maxBytes) {
      StringBuilder name = new StringBuilder();
      for (Part part : parts) {
        if (part instanceof Part.Literal literal) {
          name.append(literal.text());
        } else if (part instanceof Part.Time time) {
          name.append(time.escape().format(rounded, timeMillis));
        } else if (part instanceof Part.Host machine) {
          name.append(FileNames.encode(host.apply(machine.escape()), true));
        } else if (part instanceof Part.Header header) {
          name.append(value(header.name(), name.chars().allMatch(c -> c == '.')));
        }
      }
      String fitting = FileNames.shorten(name.toString(), maxBytes);
      if (!fitting.contentEquals(name)) {
        fallbacks.add("a name is longer than " + maxBytes + " bytes, and is shortened");
      }
      return fitting;
    }

    private String value(String header, boolean leading) {
      String value = headers.getOrDefault(header, "");
      if (value.isBlank()) {
        fallbacks.add("header '" + header + "' is missing or empty, and is filed as " + NO_VALUE);
        return NO_VALUE;
      }
      String encoded = FileNames.encode(value, leading);
      if (!encoded.equals(value)) {
        fallbacks.add("header '" + header + "' is not safe in a path, and is percent-encoded");
      }
      return encoded;
    }
  }
}
