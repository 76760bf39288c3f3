package io.tailrace.topology.flume;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.ComponentType;
import io.tailrace.topology.component.HeaderInterceptorTypes;
import io.tailrace.topology.component.InterceptorTypes;
import io.tailrace.topology.component.PluginTypes;
import io.tailrace.topology.component.RegexInterceptorTypes;
import io.tailrace.topology.component.Role;
import io.tailrace.topology.read.Draft;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.TimeFormat;
import io.tailrace.topology.setting.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Reads a source's interceptors. */
final class InterceptorKeys {
  private static final String SERIALIZER = "org.apache.flume.interceptor.RegexExtractorInterceptor";
  private static final String MILLIS = SERIALIZER + "MillisSerializer";
  private static final Set<String> KNOWN_SERIALIZERS =
      Set.of(SERIALIZER + "PassThroughSerializer", MILLIS);

  private static final Map<ComponentType, Consumer<Translation>> TRANSLATORS =
      Map.of(
          HeaderInterceptorTypes.STATIC, InterceptorKeys::translateStatic,
          HeaderInterceptorTypes.REMOVE_HEADER, InterceptorKeys::translateRemoveHeader,
          RegexInterceptorTypes.REGEX_FILTER,
              filter -> filter.preset(RegexInterceptorTypes.SOUGHT, ".*"),
          RegexInterceptorTypes.REGEX_EXTRACTOR, InterceptorKeys::translateExtractor);

  private InterceptorKeys() {}

  static List<Component> read(String source, Keys sourceKeys, Problems problems) {
    Optional<Property> list = sourceKeys.take("interceptors");
    Keys all = sourceKeys.split("interceptors");
    List<String> names = list.map(Keys::words).orElse(List.of());
    if (names.size() > InterceptorTypes.MOST) {
      sourceKeys.error(list.orElseThrow(), "more than " + InterceptorTypes.MOST + " interceptors");
      return List.of();
    }
    List<Component> interceptors = new ArrayList<>();
    for (String name : names) {
      Keys keys = all.split(name);
      String subject = "source " + quoted(source) + ", interceptor " + quoted(name);
      Optional<Property> given = keys.take("type");
      if (given.isEmpty()) {
        problems.error(
            list.orElseThrow().line(), subject + " needs " + quoted(keys.fullKey("type")));
      }
      given
          .flatMap(type -> read(subject, type, keys, problems))
          .ifPresent(interceptor -> interceptors.add(interceptor.setName(name).build()));
    }
    all.finish();
    return interceptors;
  }

  private static Optional<Component.Builder> read(
      String subject, Property given, Keys keys, Problems problems) {
    Optional<ComponentType> type = Components.typeNamed(given, Role.INTERCEPTOR);
    if (type.isPresent()) {
      Translation translation = new Translation(subject, keys, new Draft(type.get()));
      TRANSLATORS.getOrDefault(type.get(), unused -> {}).accept(translation);
      return Optional.of(Components.finish(translation, problems));
    }
    // An alias has neither a package nor a builder, so this is no mistyped one.
    if (PluginTypes.isClassName(given.value()) && given.value().matches(".*([.$]|Builder).*")) {
      Component.Builder plugin = plugin(given.value(), keys);
      PluginTypes.caveat(plugin).ifPresent(why -> keys.warn(given, why));
      return Optional.of(plugin);
    }
    keys.error(
        given,
        "there is no interceptor type "
            + quoted(given.value())
            + Components.hintFor(given, Role.INTERCEPTOR));
    return Optional.empty();
  }

  private static Component.Builder plugin(String builder, Keys keys) {
    Map<String, Value> settings = new HashMap<>();
    keys.takeAll().forEach((key, value) -> settings.put(key, Values.of(value)));
    return Component.newBuilder()
        .setType(PluginTypes.FLUME_INTERCEPTOR.name())
        .putSettings(PluginTypes.BUILDER.name(), Values.of(builder))
        .putSettings(PluginTypes.SETTINGS.name(), Values.map(settings));
  }

  private static void translateStatic(Translation interceptor) {
    interceptor.preset(HeaderInterceptorTypes.STATIC_HEADER, "key");
    interceptor.preset(HeaderInterceptorTypes.STATIC_VALUE, "value");
  }

  private static void translateRemoveHeader(Translation interceptor) {
    Keys keys = interceptor.keys();
    String separator =
        keys.take("fromListSeparator")
            .flatMap(given -> keys.parse(given, SettingTypes.REGEX::parse))
            .map(Value::getText)
            .orElse("\\s*,\\s*");
    Stream<String> listed =
        keys.take("fromList").stream().flatMap(list -> Stream.of(list.value().split(separator)));
    List<Value> names =
        Stream.concat(keys.take("withName").stream().map(Property::value), listed)
            .filter(name -> !name.isBlank())
            .map(Values::of)
            .toList();
    interceptor.draft().set(HeaderInterceptorTypes.NAMES, Values.list(names));
  }

  private static void translateExtractor(Translation interceptor) {
    Keys keys = interceptor.keys();
    Optional<Property> list = keys.require("serializers", interceptor.subject());
    Keys serializers = keys.split("serializers");
    List<Value> headers = new ArrayList<>();
    Map<String, Value> formats = new HashMap<>();
    for (String name : list.map(Keys::words).orElse(List.of())) {
      Keys own = serializers.split(name);
      Optional<String> header = own.require("name", interceptor.subject()).map(Property::value);
      header.map(Values::of).ifPresent(headers::add);
      timeFormat(own, interceptor.subject())
          .ifPresent(format -> header.ifPresent(key -> formats.put(key, format)));
      own.finish();
    }
    serializers.finish();
    interceptor.draft().set(RegexInterceptorTypes.HEADERS, Values.list(headers));
    interceptor.draft().set(RegexInterceptorTypes.TIME_FORMATS, Values.map(formats));
  }

  private static Optional<Value> timeFormat(Keys serializer, String subject) {
    Optional<Property> type = serializer.take("type");
    type.filter(given -> !KNOWN_SERIALIZERS.contains(given.value()))
        .filter(given -> !given.value().equalsIgnoreCase("default"))
        .ifPresent(
            given -> serializer.unsupported(given, "the serializer " + quoted(given.value())));
    return type.filter(given -> given.value().equals(MILLIS))
        .flatMap(given -> serializer.require("pattern", subject))
        .flatMap(pattern -> serializer.parse(pattern, TimeFormat.TYPE::parse));
  }
}
