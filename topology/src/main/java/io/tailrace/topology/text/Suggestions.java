package io.tailrace.topology.text;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that a mistyped one was meant to be. */
public final class Suggestions {
  private static final int LONGEST_WORD = 200;
  private static final int MOST_LISTED = 30;

  private Suggestions() {}

  /** The end of a message that offers the nearest name, or nothing if none is near. */
  public static String hint(String word, Collection<String> names) {
    return nearest(word, names).map(name -> "; did you mean '" + name + "'?").orElse("");
  }

  /** Like {@link #hint}, but lists the names when none is near. */
  public static String hintOrList(String word, Collection<String> names) {
    String hint = hint(word, names);
    if (!hint.isEmpty() || names.isEmpty() || names.size() > MOST_LISTED) {
      return hint;
    }
    return "; choose from " + String.join(", ", names);
  }

  /** The word without the differences of case and word separator that people overlook. */
  public static String folded(String word) {
    return word.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "").replace(".", "");
  }

  private static Optional<String> nearest(String word, Collection<String> names) {
    if (word.length() > LONGEST_WORD) {
      return Optional.empty();
    }
    String typed = folded(word);
    int tolerance = Math.max(1, Math.min(3, (typed.length() + 1) / 3));
    return names.stream()
        .filter(name -> name.length() <= LONGEST_WORD && !name.equals(word))
        .filter(name -> near(typed, folded(name), tolerance) || nests(word, name))
        .min(
            Comparator.comparingInt((String name) -> distance(typed, folded(name)))
                .thenComparing(Comparator.naturalOrder()));
  }

  private static boolean near(String a, String b, int tolerance) {
    return Math.abs(a.length() - b.length()) <= tolerance && distance(a, b) <= tolerance;
  }

  /** Whether one is the other with a prefix, as {@code hdfs.path} is to {@code path}. */
  private static boolean nests(String word, String name) {
    return name.endsWith("." + word) || word.endsWith("." + name);
  }

  /** The edit distance, where swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
