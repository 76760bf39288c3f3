package io.tailrace.cli.status;

import io.tailrace.console.Words;
import io.tailrace.proto.flow.FlowGraph;
import io.tailrace.proto.flow.Traffic;
import java.util.ArrayList;
import java.util.List;

/** Traffic in words. */
public final class Figures {
  private Figures() {}

  /** "in 1.2k/s (240.0 KiB/s), out 1.2k/s, backlog 310, delay 1.1s". */
  public static String ofWhole(FlowGraph graph) {
    Traffic traffic = graph.getTraffic();
    String rates =
        traffic.getHasRates()
            ? "in %s/s (%s/s), out %s/s"
                .formatted(
                    Words.compact(traffic.getEventsInPerSecond()),
                    Words.bytes(Math.round(traffic.getBytesInPerSecond())),
                    Words.compact(traffic.getEventsOutPerSecond()))
            : "no rates";
    int silent = graph.getSilentHosts();
    return "%s, backlog %s, delay %s%s"
        .formatted(
            rates,
            Words.compact((double) traffic.getBacklogEvents()),
            delay(graph.getDelayMillis()),
            silent == 0 ? "" : "; no news of " + Words.count(silent, "host"));
  }

  /** "1.2k/s, 310 waiting for up to 1.1s"; empty if nothing is known. */
  public static String ofHop(Traffic traffic) {
    List<String> parts = new ArrayList<>();
    if (traffic.getHasRates()) {
      double events = traffic.getEventsInPerSecond() + traffic.getEventsOutPerSecond();
      parts.add(Words.compact(events) + "/s");
    }
    if (traffic.getBacklogEvents() > 0) {
      parts.add(
          "%s waiting for up to %s"
              .formatted(
                  Words.compact((double) traffic.getBacklogEvents()),
                  delay(traffic.getWaitMillis())));
    }
    return String.join(", ", parts);
  }

  public static String rate(Traffic traffic, double perSecond) {
    return traffic.getHasRates() ? Words.compact(perSecond) : "-";
  }

  public static String delay(long millis) {
    return millis == 0 ? "0" : Words.delay(millis);
  }
}
