package io.tailrace.topology.flume;

import io.tailrace.proto.plan.Value;
import io.tailrace.topology.component.HttpSinkType;
import io.tailrace.topology.setting.Setting;
import io.tailrace.topology.setting.Values;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Flume's rules for the http sink's status codes, as the three lists of its settings. */
final class HttpSinkKeys {
  /** A flag for each code or class that the file names, and its default. */
  private record Rule(Map<String, Boolean> byStatus, boolean otherwise) {
    Optional<Boolean> stated(String status) {
      return Optional.ofNullable(
          byStatus.getOrDefault(status, byStatus.get(status.charAt(0) + "XX")));
    }

    boolean holdsFor(String status) {
      return stated(status).orElse(otherwise);
    }
  }

  private HttpSinkKeys() {}

  static void translate(Translation sink) {
    Keys keys = sink.keys();
    Rule rollback = rule(keys, "rollback", keys.flag("defaultRollback", true));
    Rule counted = rule(keys, "incrementMetrics", keys.flag("defaultIncrementMetrics"));
    keys.ignore("defaultBackoff");
    keys.split("backoff");

    Set<String> statuses = new TreeSet<>(rollback.byStatus().keySet());
    statuses.addAll(counted.byStatus().keySet());
    if (!rollback.otherwise()) {
      statuses.addAll(List.of("3XX", "4XX", "5XX"));
    }
    Map<Setting<?>, List<Value>> lists = new HashMap<>();
    for (String status : statuses) {
      lists
          .computeIfAbsent(listFor(status, rollback, counted), unused -> new ArrayList<>())
          .add(Values.of(status));
    }
    lists.forEach((setting, list) -> sink.draft().set(setting, Values.list(list)));
  }

  private static Setting<?> listFor(String status, Rule rollback, Rule counted) {
    boolean success = status.startsWith("2");
    // Flume's default would post an accepted event again for ever.
    if (rollback.stated(status).orElse(rollback.otherwise() && !success)) {
      return HttpSinkType.RETRY_ON;
    }
    return success || counted.holdsFor(status)
        ? HttpSinkType.DELIVERED_ON
        : HttpSinkType.SET_ASIDE_ON;
  }

  private static Rule rule(Keys keys, String name, boolean otherwise) {
    Keys stated = keys.split(name);
    Map<String, Boolean> byStatus = new HashMap<>();
    for (String status : stated.remaining()) {
      if (HttpSinkType.isStatus(status)) {
        byStatus.put(status, stated.flag(status));
      }
    }
    stated.finish();
    return new Rule(byStatus, otherwise);
  }
}
