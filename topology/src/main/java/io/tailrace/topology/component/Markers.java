package io.tailrace.topology.component;

import io.tailrace.proto.plan.Component;
import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.setting.Settings;
import io.tailrace.topology.template.Buckets;
import io.tailrace.topology.template.Overlap;
import io.tailrace.topology.template.PathTemplate;
import io.tailrace.topology.template.Rounding;
import java.util.List;
import java.util.Optional;

/** What the settings of an hdfs sink say about {@code _SUCCESS} markers. */
public final class Markers {
  private Markers() {}

  public static boolean areOn(Component sink) {
    return isHdfs(sink) && Settings.of(sink).get(HdfsSinkType.MARKERS);
  }

  public static boolean isHdfs(Component sink) {
    return sink.getType().equals(HdfsSinkType.TYPE.name());
  }

  /** Whether each host has a folder of its own under the path. */
  public static boolean isLocal(Settings settings) {
    return settings.get(HdfsSinkType.PATH).store().equals("file://");
  }

  /** Empty unless each folder stands for one span of time. */
  public static Optional<Buckets> buckets(Settings settings) {
    try {
      return Optional.of(bucketsOrThrow(settings));
    } catch (InvalidValueException e) {
      return Optional.empty();
    }
  }

  /**
   * Why a sink with markers cannot run beside another hdfs sink, if it cannot. The text follows the
   * names of the two.
   */
  public static Optional<String> clash(Settings marked, Settings other, boolean sameTopology) {
    PathTemplate path = marked.get(HdfsSinkType.PATH);
    PathTemplate otherPath = other.get(HdfsSinkType.PATH);
    boolean sameRoot = Overlap.ofRoots(path, otherPath);
    if (!(sameRoot && buckets(other).isPresent())
        && !Overlap.ofFolders(
            path,
            marked.get(HdfsSinkType.FILE_PREFIX),
            otherPath,
            other.get(HdfsSinkType.FILE_PREFIX))) {
      return Optional.empty();
    }
    String shared = "share folders below " + path.fixedPart();
    if (!sameTopology) {
      return Optional.of(
          shared + ", and a marker speaks for one topology only; give each a folder of its own");
    }
    boolean agree =
        sameRoot
            && other.get(HdfsSinkType.MARKERS)
            && other.get(HdfsSinkType.MARKER_GRACE).equals(marked.get(HdfsSinkType.MARKER_GRACE));
    return agree
        ? Optional.empty()
        : Optional.of(
            shared
                + "; both need 'markers', the same 'markerGrace' and the same folder before the"
                + " first escape");
  }

  static List<String> conflicts(Settings settings) {
    if (!settings.get(HdfsSinkType.MARKERS)) {
      return settings.isSet(HdfsSinkType.MARKER_GRACE) && !settings.isSet(HdfsSinkType.MARKERS)
          ? List.of("'markerGrace' does nothing without 'markers: true'")
          : List.of();
    }
    try {
      bucketsOrThrow(settings);
    } catch (InvalidValueException e) {
      return List.of(
          "'markers' needs a folder for each span of time, as in /logs/dt=%Y-%m-%d/hr=%H, but "
              + e.getMessage());
    }
    if (settings.text(HdfsSinkType.TIME_ZONE).equalsIgnoreCase(SettingTypes.LOCAL_ZONE)) {
      return List.of("with 'markers', hosts must agree when a folder ends; name the 'timeZone'");
    }
    if (settings.get(HdfsSinkType.FILE_PREFIX).hidesFolders(settings.get(HdfsSinkType.PATH))) {
      return List.of("with 'markers', the first folder with an escape cannot begin with '_'");
    }
    return List.of();
  }

  private static Buckets bucketsOrThrow(Settings settings) {
    return new Buckets(
        settings.get(HdfsSinkType.PATH),
        settings.get(HdfsSinkType.FILE_PREFIX),
        settings.get(HdfsSinkType.TIME_ZONE),
        Rounding.of(settings.get(HdfsSinkType.ROUND)));
  }
}
