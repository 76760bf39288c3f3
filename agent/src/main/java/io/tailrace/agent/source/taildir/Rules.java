package io.tailrace.agent.source.taildir;

import io.tailrace.agent.source.taildir.file.Stamp;
import io.tailrace.agent.source.taildir.scan.Selection;
import io.tailrace.proto.taildir.SourceRecord;
import io.tailrace.topology.component.TaildirSourceType;
import io.tailrace.topology.component.TaildirSourceType.StartAt;
import io.tailrace.topology.glob.PathPattern;
import io.tailrace.topology.setting.Settings;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a source's settings say about which files to read, from where and with which headers. */
final class Rules {
  final SourceRecord record;
  final Selection selection;
  final boolean startAtEnd;
  private final long ignoreAfterMillis;
  private final Map<String, String> headers = new LinkedHashMap<>();
  private final String fileHeader;
  private final Map<String, String> groupHeaders;
  private final Map<String, PathPattern> groups = new HashMap<>();

  Rules(Settings settings, String hostName, long firstStartMillis) {
    SourceRecord.Builder source =
        SourceRecord.newBuilder()
            .setVersion(Catalog.VERSION)
            .setFirstStartMillis(firstStartMillis)
            .putAllGroups(settings.get(TaildirSourceType.GROUPS));
    settings.get(TaildirSourceType.PATHS).forEach(path -> source.addPaths(path.text()));
    settings.get(TaildirSourceType.EXCLUDE).forEach(path -> source.addExclude(path.text()));
    record = source.build();
    selection = Selection.of(record);
    startAtEnd = settings.get(TaildirSourceType.START_AT) == StartAt.END;
    ignoreAfterMillis =
        settings.find(TaildirSourceType.IGNORE_OLDER_THAN).map(Duration::toMillis).orElse(0L);
    String hostHeader = settings.get(TaildirSourceType.HOST_HEADER);
    if (!hostHeader.isEmpty()) {
      headers.put(hostHeader, hostName);
    }
    headers.putAll(settings.get(TaildirSourceType.HEADERS));
    fileHeader = settings.get(TaildirSourceType.FILE_HEADER);
    groupHeaders = settings.get(TaildirSourceType.GROUP_HEADERS);
    record.getGroupsMap().forEach((name, path) -> groups.put(name, PathPattern.fileGroup(path)));
  }

  boolean isTooOld(Stamp stamp, long nowMillis) {
    return ignoreAfterMillis > 0 && nowMillis - stamp.modifiedMillis() > ignoreAfterMillis;
  }

  /** The headers for the events of the file {@code name}, or null if it is not selected. */
  @Nullable Map<String, String> headersFor(String name) {
    if (!selection.selects(name)) {
      return null;
    }
    Map<String, String> all = new LinkedHashMap<>(headers);
    groupHeaders.forEach(
        (key, value) ->
            groups.forEach(
                (group, pattern) -> {
                  if (key.startsWith(group + ".") && pattern.matches(name)) {
                    all.put(key.substring(group.length() + 1), value);
                  }
                }));
    if (!fileHeader.isEmpty()) {
      all.putIfAbsent(fileHeader, name);
    }
    return Collections.unmodifiableMap(all);
  }
}
