package io.tailrace.console;

import io.tailrace.topology.text.Printable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Aligned columns, with notes that wrap at 80 columns under a row. */
public final class Table {
  private static final int WIDTH = 80;
  private static final int GAP = 2;

  private record Row(List<String> cells, List<String> notes) {}

  private final List<Row> rows = new ArrayList<>();

  public Table(String... headings) {
    row(headings);
  }

  public void row(String... cells) {
    rows.add(new Row(Arrays.stream(cells).map(Printable::of).toList(), new ArrayList<>()));
  }

  /** Adds text under the latest row. */
  public void note(String text) {
    rows.get(rows.size() - 1).notes().addAll(wrap(Printable.of(text)));
  }

  public List<String> lines() {
    int[] widths = new int[rows.get(0).cells().size()];
    for (Row row : rows) {
      Arrays.setAll(widths, at -> Math.max(widths[at], row.cells().get(at).length()));
    }
    List<String> lines = new ArrayList<>();
    for (Row row : rows) {
      StringBuilder line = new StringBuilder();
      for (int at = 0; at < widths.length; at++) {
        String cell = row.cells().get(at);
        line.append(cell).append(" ".repeat(widths[at] - cell.length() + GAP));
      }
      lines.add(line.toString().stripTrailing());
      lines.addAll(row.notes());
    }
    return lines;
  }

  /** Breaks only at spaces, so that a path can still be copied. */
  private static List<String> wrap(String text) {
    List<String> lines = new ArrayList<>();
    StringBuilder line = new StringBuilder(" ");
    for (String word : text.split(" ", -1)) {
      if (line.length() + 1 + word.length() > WIDTH && !line.toString().isBlank()) {
        lines.add(line.toString());
        line = new StringBuilder("   ");
      }
      line.append(' ').append(word);
    }
    lines.add(line.toString());
    return lines;
  }
}
