package io.tailrace.console;

import com.google.common.base.Ascii;
import io.tailrace.proto.control.DeadLetterRequest;
import io.tailrace.proto.control.DeadLetterResult;
import io.tailrace.proto.control.DeadLetterResults;
import io.tailrace.proto.health.DeadLetter;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Prints dead letters, for {@code ctl} and for an agent's own command alike. */
public final class DeadLetterView {
  private static final int SAMPLE_CHARACTERS = 60;

  private DeadLetterView() {}

  /** Returns the exit code: 1 if an agent could not say, or an id was not found. */
  public static int print(DeadLetterRequest request, DeadLetterResults results, Output output) {
    output.json(results);
    long total = results.getAgentsList().stream().mapToLong(DeadLetterResult::getTotal).sum();
    if (request.getRetryAll() || request.getRetryIdsCount() > 0) {
      output.line("Handed back " + Words.count(total, "dead letter") + " for another try.");
    } else {
      output.lines(total == 0 ? List.of("No dead letters found.") : table(results, total));
    }
    List<String> failures = new ArrayList<>();
    Set<String> missing = new LinkedHashSet<>(request.getRetryIdsList());
    for (DeadLetterResult result : results.getAgentsList()) {
      result.getLettersList().forEach(letter -> missing.remove(letter.getId()));
      if (!result.getError().isEmpty()) {
        failures.add(result.getAgent() + ": " + result.getError());
      }
    }
    missing.forEach(id -> failures.add("no dead letter has the id '" + id + "'"));
    failures.forEach(output::warn);
    return failures.isEmpty() ? 0 : 1;
  }

  private static List<String> table(DeadLetterResults results, long total) {
    Table table = new Table("ID", "TOPOLOGY", "SINK", "EVENTS", "AGE");
    long shown = 0;
    for (DeadLetterResult result : results.getAgentsList()) {
      for (DeadLetter letter : result.getLettersList()) {
        table.row(
            letter.getId(),
            letter.getTopology(),
            letter.getSink(),
            Words.number(letter.getEvents()),
            Words.age(System.currentTimeMillis() - letter.getTimeMillis()));
        table.note("cause: " + letter.getCause());
        table.note(
            "starts: "
                + Ascii.truncate(letter.getSample().toStringUtf8(), SAMPLE_CHARACTERS, "..."));
        shown++;
      }
    }
    List<String> lines = new ArrayList<>(table.lines());
    if (shown < total) {
      lines.add("and " + Words.number(total - shown) + " more");
    }
    return lines;
  }
}
