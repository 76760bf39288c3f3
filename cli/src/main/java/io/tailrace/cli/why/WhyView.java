package io.tailrace.cli.why;

import io.tailrace.console.Layout;
import io.tailrace.console.Line;
import io.tailrace.console.Line.Tone;
import io.tailrace.console.Words;
import io.tailrace.proto.why.Diagnosis;
import io.tailrace.proto.why.Diagnosis.Effect;
import io.tailrace.proto.why.Explanation;
import io.tailrace.proto.why.Waiter;
import io.tailrace.topology.model.Names;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/** An explanation for people: its first diagnosis in full, and a line for each further one. */
final class WhyView {
  private static final int MOST_FURTHER = 5;
  private static final int MOST_WAITERS = 4;
  private static final int MOST_NAMES = 3;
  private static final int MOST_ERROR_CHARS = 600;
  private static final int MOST_FURTHER_ERROR_CHARS = 160;
  private static final long A_YEAR_MILLIS = Duration.ofDays(365).toMillis();
  private static final String FIELD = "  %-9s";
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  private final Explanation explanation;
  private final boolean wrap;
  private final List<Line> lines = new ArrayList<>();

  /**
   * @param wrap false for a pipe, where a broken line would hide a phrase from grep
   */
  WhyView(Explanation explanation, boolean wrap) {
    this.explanation = explanation;
    this.wrap = wrap;
  }

  List<Line> lines() {
    lines.clear();
    add(label(explanation.getVerdict()) + ": ", explanation.getSummary() + ".", "  ", tone());
    List<Diagnosis> diagnoses = explanation.getDiagnosesList();
    if (!diagnoses.isEmpty()) {
      lines.add(Line.BLANK);
      describe(diagnoses.get(0));
      further(diagnoses.subList(1, diagnoses.size()));
    }
    List<String> notes = new ArrayList<>(explanation.getNotesList());
    if (explanation.getElsewhere() > 0) {
      notes.add(
          "Elsewhere: "
              + Words.count(explanation.getElsewhere(), "other cause")
              + "; see 'ctl why'.");
    }
    if (!notes.isEmpty()) {
      lines.add(Line.BLANK);
      notes.forEach(note -> add("", note, "  ", Tone.PLAIN));
    }
    return List.copyOf(lines);
  }

  private void describe(Diagnosis diagnosis) {
    field("Error", List.of(Layout.cut(diagnosis.getError(), MOST_ERROR_CHARS)));
    if (diagnosis.getHosts() > MOST_NAMES || diagnosis.getNodesCount() > 1) {
      field(
          "Hosts",
          List.of(
              names(diagnosis.getAgentsList(), diagnosis.getHosts())
                  + "; the error is that of "
                  + diagnosis.getAgent()));
    }
    if (diagnosis.hasSinceMillis()) {
      field(
          "Since",
          List.of(
              TIME.format(Instant.ofEpochMilli(diagnosis.getSinceMillis()))
                  + ", "
                  + age(diagnosis)
                  + " ago"));
    }
    field(
        "Waiting",
        Words.firstLines(
            diagnosis.getWaitersList().stream().map(waiter -> waiting(waiter, diagnosis)).toList(),
            MOST_WAITERS));
    List<String> fills =
        diagnosis.getWaitersList().stream()
            .filter(Waiter::hasFullInMillis)
            .sorted(Comparator.comparingLong(Waiter::getFullInMillis))
            .limit(2)
            .map(WhyView::full)
            .toList();
    field(
        "Full",
        fills.isEmpty() && diagnosis.getWaitersCount() > 0
            ? List.of("no journal is filling now")
            : fills);
    field("Do", diagnosis.getAdviceList());
  }

  private void further(List<Diagnosis> diagnoses) {
    if (diagnoses.isEmpty()) {
      return;
    }
    lines.add(Line.BLANK);
    lines.add(new Line("Also:", Tone.HEADING));
    for (Diagnosis diagnosis : diagnoses.subList(0, Math.min(MOST_FURTHER, diagnoses.size()))) {
      String since = diagnosis.hasSinceMillis() ? ", for " + age(diagnosis) : "";
      String first = diagnosis.getHosts() > MOST_NAMES ? ", first on " + diagnosis.getAgent() : "";
      String error = ": " + Layout.cut(diagnosis.getError(), MOST_FURTHER_ERROR_CHARS);
      field(label(diagnosis.getEffect()), List.of(diagnosis.getSummary() + since + first + error));
    }
    int more = Math.max(0, diagnoses.size() - MOST_FURTHER) + explanation.getOmitted();
    if (more > 0) {
      field("", List.of("and " + Words.number(more) + " more"));
    }
  }

  private static String waiting(Waiter waiter, Diagnosis diagnosis) {
    String who = on(waiter.getComponent(), names(waiter.getAgentsList(), waiter.getHosts()));
    boolean atFault = waiter.getComponent().equals(diagnosis.getComponent());
    if (!waiter.getHeld()
        && !atFault
        && diagnosis.getEffect() == Effect.STUCK
        && waiter.getBacklogEvents() == 0) {
      return who + ": still delivers";
    }
    return "%s: %s, %s%s"
        .formatted(
            who,
            Words.count(waiter.getBacklogEvents(), "event"),
            Words.bytes(waiter.getBacklogBytes()),
            waiter.getHeld() || atFault ? "" : "; still delivers");
  }

  private static String full(Waiter waiter) {
    String journal = "the journal of " + on(waiter.getFullSource(), waiter.getFullAgent());
    long millis = waiter.getFullInMillis();
    if (millis == 0) {
      return journal + " is full, so that source waits";
    }
    return journal
        + (millis > A_YEAR_MILLIS ? ", in over a year" : ", in about " + Words.age(millis));
  }

  /** A node that is one agent has that agent's name. */
  private static String on(String component, String hosts) {
    return Names.nodeOf(component).equals(hosts) ? component : component + " on " + hosts;
  }

  private static String names(List<String> first, int all) {
    return Words.someOf(first.stream().limit(MOST_NAMES).toList(), all);
  }

  private String age(Diagnosis diagnosis) {
    return Words.age(explanation.getTimeMillis() - diagnosis.getSinceMillis());
  }

  private void field(String name, List<String> values) {
    String indent = FIELD.formatted("");
    for (int at = 0; at < values.size(); at++) {
      String start = at == 0 ? FIELD.formatted(name) : indent;
      if (values.get(at).startsWith("$ ")) {
        // A command stays whole, to be copied.
        lines.add(Line.plain(start + values.get(at)));
      } else {
        add(start, values.get(at), indent, Tone.PLAIN);
      }
    }
  }

  private void add(String start, String text, String indent, Tone tone) {
    (wrap ? Layout.wrap(start, text, indent) : List.of(start + text))
        .forEach(line -> lines.add(new Line(line, tone)));
  }

  private Tone tone() {
    return switch (explanation.getVerdict()) {
      case STUCK, SILENT -> Tone.ILL;
      case FLOWING, IDLE -> Tone.HEADING;
      default -> Tone.DOUBTFUL;
    };
  }

  private static String label(Effect effect) {
    return switch (effect) {
      case STUCK -> "Stuck";
      case SILENT -> "Silent";
      case SLOW -> "Slow";
      case FLOWING, IDLE -> "Nothing is wrong";
      default -> "Warning";
    };
  }
}
