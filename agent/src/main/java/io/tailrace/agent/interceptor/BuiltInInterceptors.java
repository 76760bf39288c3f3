package io.tailrace.agent.interceptor;

import static io.tailrace.topology.component.HeaderInterceptorTypes.FORMAT;
import static io.tailrace.topology.component.HeaderInterceptorTypes.FROM;
import static io.tailrace.topology.component.HeaderInterceptorTypes.HOST_HEADER;
import static io.tailrace.topology.component.HeaderInterceptorTypes.ID_HEADER;
import static io.tailrace.topology.component.HeaderInterceptorTypes.KEEP_IF_TOLD;
import static io.tailrace.topology.component.HeaderInterceptorTypes.KEEP_UNLESS_TOLD;
import static io.tailrace.topology.component.HeaderInterceptorTypes.MATCHING;
import static io.tailrace.topology.component.HeaderInterceptorTypes.NAMES;
import static io.tailrace.topology.component.HeaderInterceptorTypes.PREFIX;
import static io.tailrace.topology.component.HeaderInterceptorTypes.STATIC_HEADER;
import static io.tailrace.topology.component.HeaderInterceptorTypes.STATIC_VALUE;
import static io.tailrace.topology.component.HeaderInterceptorTypes.TIME_HEADER;
import static io.tailrace.topology.component.HeaderInterceptorTypes.USE_ADDRESS;
import static io.tailrace.topology.component.HeaderInterceptorTypes.ZONE;
import static io.tailrace.topology.component.RegexInterceptorTypes.ENCODING;
import static io.tailrace.topology.component.RegexInterceptorTypes.EXCLUDE;
import static io.tailrace.topology.component.RegexInterceptorTypes.HEADERS;
import static io.tailrace.topology.component.RegexInterceptorTypes.REPLACED;
import static io.tailrace.topology.component.RegexInterceptorTypes.REPLACEMENT;
import static io.tailrace.topology.component.RegexInterceptorTypes.SOUGHT;
import static io.tailrace.topology.component.RegexInterceptorTypes.TIME_FORMATS;

import io.tailrace.topology.setting.Regexes;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.setting.TimeFormat;
import io.tailrace.topology.template.HostEscape;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Matcher;

/** Tailrace's own interceptors. */
public final class BuiltInInterceptors {
  private BuiltInInterceptors() {}

  public static Interceptor make(String type, InterceptorContext context) {
    Settings settings = context.settings();
    return switch (type) {
      case "timestamp" -> timestamp(context);
      case "host" -> hostHeader(settings, host(context));
      case "static" ->
          fixed(
              settings.get(STATIC_HEADER),
              settings.get(KEEP_UNLESS_TOLD),
              settings.get(STATIC_VALUE));
      case "remove_header" -> remover(settings);
      case "uuid" -> uniqueId(settings, UUID::randomUUID);
      case "drop" -> new RegexFilter(settings.get(SOUGHT), true);
      case "regex_filter" -> new RegexFilter(settings.get(SOUGHT), settings.get(EXCLUDE));
      case "extract" ->
          new Extractor(
              settings.get(SOUGHT), Regexes.groupNames(settings.get(SOUGHT)), true, Map.of());
      case "regex_extractor" ->
          new Extractor(settings.get(SOUGHT), settings.get(HEADERS), false, times(context));
      case "search_replace" ->
          new Replacer(
              settings.get(REPLACED),
              settings.find(REPLACEMENT).orElse(""),
              settings.get(ENCODING));
      default -> throw new IllegalArgumentException("there is no interceptor of type " + type);
    };
  }

  /** Those that would ask this machine or chance, with answers of the caller's. */
  public static Optional<Interceptor> makeRepeatable(
      String type,
      InterceptorContext context,
      Function<HostEscape, String> host,
      Supplier<UUID> ids) {
    Settings settings = context.settings();
    return switch (type) {
      case "host" ->
          Optional.of(
              hostHeader(
                  settings,
                  host.apply(settings.get(USE_ADDRESS) ? HostEscape.IP : HostEscape.FQDN)));
      case "uuid" -> Optional.of(uniqueId(settings, ids));
      default -> Optional.empty();
    };
  }

  private static Interceptor hostHeader(Settings settings, String host) {
    return fixed(settings.get(HOST_HEADER), settings.get(KEEP_IF_TOLD), host);
  }

  private static Interceptor fixed(String header, boolean keepExisting, String value) {
    return HeaderEditor.setting(header, keepExisting, event -> value);
  }

  private static Interceptor timestamp(InterceptorContext context) {
    Settings settings = context.settings();
    String header = settings.get(TIME_HEADER);
    boolean keep = settings.get(KEEP_IF_TOLD);
    return settings.isSet(FROM)
        ? new TimeParser(
            settings.get(FROM), header, keep, settings.get(FORMAT), settings.get(ZONE), context)
        : HeaderEditor.setting(header, keep, event -> Long.toString(event.readMillis()));
  }

  private static String host(InterceptorContext context) {
    try {
      InetAddress local = InetAddress.getLocalHost();
      return context.settings().get(USE_ADDRESS)
          ? local.getHostAddress()
          : local.getCanonicalHostName();
    } catch (UnknownHostException e) {
      context
          .health()
          .notice(
              context.name(),
              context.name() + " writes the agent's name, since the host's own does not resolve");
      return context.hostName();
    }
  }

  private static Interceptor remover(Settings settings) {
    Set<String> names = Set.copyOf(settings.get(NAMES));
    Optional<BoundedRegex> regex = settings.find(MATCHING).map(BoundedRegex::new);
    Consumer<Event> remove =
        event -> {
          Map<String, String> kept = new LinkedHashMap<>(event.headers());
          kept.keySet().removeAll(names);
          regex.ifPresent(
              each -> kept.keySet().removeIf(name -> each.search(name, Matcher::matches)));
          event.setHeaders(kept);
        };
    return new HeaderEditor(remove, () -> regex.ifPresent(BoundedRegex::startBatch));
  }

  private static Interceptor uniqueId(Settings settings, Supplier<UUID> ids) {
    String header = settings.get(ID_HEADER);
    String prefix = settings.find(PREFIX).orElse("");
    boolean keep = settings.get(KEEP_UNLESS_TOLD);
    return (event, next) -> {
      if (!keep || !event.headers().containsKey(header)) {
        event.setHeader(header, prefix + ids.get());
      }
      next.accept(event);
    };
  }

  private static Map<String, TimeParser> times(InterceptorContext context) {
    Map<String, TimeParser> times = new HashMap<>();
    for (Map.Entry<String, String> format : context.settings().get(TIME_FORMATS).entrySet()) {
      String header = format.getKey();
      times.put(
          header,
          new TimeParser(
              header,
              header,
              false,
              TimeFormat.of(format.getValue()),
              ZoneId.systemDefault(),
              context));
    }
    return times;
  }
}
