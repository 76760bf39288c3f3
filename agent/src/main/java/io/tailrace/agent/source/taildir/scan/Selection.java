package io.tailrace.agent.source.taildir.scan;

import io.tailrace.proto.taildir.SourceRecord;
import io.tailrace.topology.glob.PathPattern;
import java.util.List;
import java.util.stream.Stream;

/** The paths that a source's settings ask for. */
public record Selection(List<PathPattern> patterns, List<PathPattern> exclusions) {
  public static Selection of(SourceRecord source) {
    return new Selection(
        Stream.concat(
                source.getPathsList().stream().map(PathPattern::glob),
                source.getGroupsMap().values().stream().map(PathPattern::fileGroup))
            .toList(),
        source.getExcludeList().stream().map(PathPattern::exclusion).toList());
  }

  public boolean selects(String path) {
    return patterns.stream().anyMatch(pattern -> pattern.matches(path)) && !excludes(path);
  }

  boolean excludes(String path) {
    for (PathPattern exclusion : exclusions) {
      if (exclusion.matches(path)) {
        return true;
      }
    }
    return false;
  }

  /** Tries a name that no file has, which only a pattern for every name can match. */
  boolean excludesAllIn(String folder) {
    return excludes(folder + "/\0") && excludes(folder + "/\0/\0");
  }
}
