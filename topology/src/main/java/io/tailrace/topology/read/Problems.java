package io.tailrace.topology.read;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.topology.Problem;
import io.tailrace.topology.Problem.Severity;
import io.tailrace.topology.model.Names;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Collects the problems of one file, so that a user sees them all at once. */
public final class Problems {
  private static final int MOST = 200;

  private final String file;
  private final Set<Problem> errors = new LinkedHashSet<>();
  private final Set<Problem> warnings = new LinkedHashSet<>();

  public Problems(String file) {
    this.file = file;
  }

  public void error(int line, String message) {
    if (errors.size() == MOST) {
      throw new UnreadableException(0, "stopped after " + MOST + " errors");
    }
    errors.add(new Problem(file, line, Severity.ERROR, message));
  }

  public void warning(int line, String message) {
    warning(line, () -> message);
  }

  /** For a message that takes a search to write. */
  public void warning(int line, Supplier<String> message) {
    if (warnings.size() < MOST) {
      warnings.add(new Problem(file, line, Severity.WARNING, message.get()));
    } else {
      warnings.add(new Problem(file, 0, Severity.WARNING, "further warnings are left out"));
    }
  }

  public void checkName(int line, String noun, String name) {
    if (!Names.isValid(name)) {
      error(line, "invalid " + noun + " name " + quoted(name) + ": " + Names.RULE);
    }
  }

  public void stoppedBy(UnreadableException e) {
    errors.add(new Problem(file, e.line(), Severity.ERROR, String.valueOf(e.getMessage())));
  }

  public boolean hasErrors() {
    return !errors.isEmpty();
  }

  /** By line; those about the whole file come last. */
  public List<Problem> inOrder() {
    Set<Problem> all = new LinkedHashSet<>(errors);
    all.addAll(warnings);
    return all.stream()
        .sorted(Comparator.comparingInt(each -> each.line() == 0 ? Integer.MAX_VALUE : each.line()))
        .toList();
  }
}
