package io.tailrace.agent.source.taildir.text;

import io.tailrace.agent.health.Health;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says whether a line starts an event, within a bounded effort whatever the expression. */
final class RecordStart implements Predicate<String> {
  /** How much of a line is looked at. */
  static final int MOST_BYTES = 4096;

  static final Pattern NOT_INDENTED = Pattern.compile("^(?![ \\t]|Caused by: )");

  private static final int MOST_STEPS = 20_000_000;

  private final Matcher matcher;
  private final Health health;
  private final CountedText counted = new CountedText();

  RecordStart(Pattern pattern, Health health) {
    this.matcher = pattern.matcher("");
    this.health = health;
  }

  @Override
  public boolean test(String line) {
    counted.text = line;
    counted.steps = 0;
    try {
      return matcher.reset(counted).find();
    } catch (StackOverflowError | TooManySteps e) {
      health.notice(
          "multiline",
          "'multiline.start' takes too much work on some lines, so each of them starts an event;"
              + " simplify the expression");
      return true;
    }
  }

  private static final class TooManySteps extends RuntimeException {}

  private static final class CountedText implements CharSequence {
    String text = "";
    int steps;

    @Override
    public char charAt(int index) {
      if (++steps > MOST_STEPS) {
        throw new TooManySteps();
      }
      return text.charAt(index);
    }

    @Override
    public int length() {
      return text.length();
    }

    @Override
    public CharSequence subSequence(int start, int end) {
      return text.subSequence(start, end);
    }

    @Override
    public String toString() {
      return text;
    }
  }
}
