package io.tailrace.agent.source.taildir.scan;

import io.tailrace.agent.source.taildir.file.Compression;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** A name that a file may have had before it was rotated, and how plainly its name says so. */
public record Original(String name, Likeness likeness) {
  private static final Pattern NUMBER = Pattern.compile("[0-9][0-9TZ:+]*");
  private static final Pattern DIGITS = Pattern.compile("[0-9]+");
  private static final Pattern NUMBER_IN_SHAPE = Pattern.compile("[._-]0");
  private static final Set<String> BACKUP_WORDS = Set.of("old", "bak", "backup", "tmp", "copy");
  private static final int DATE_CHARACTERS = 6;

  /** How a name relates to {@code app.log}. */
  public enum Likeness {
    /** As {@code app-2.log} or {@code app.log.errors}, which may well be other logs. */
    VAGUE,
    /** As {@code app.log.bak} or {@code app.1.log}. */
    BACKUP,
    /** As {@code app.log.1}, {@code app.log.gz} or {@code app-2027-01-02.log}. */
    ROTATED
  }

  /** The names that {@code name} may come from, the nearest first. */
  public static List<Original> allOf(String name) {
    List<Original> originals = new ArrayList<>();
    String bare = name;
    if (Compression.isArchiveName(name)) {
      bare = name.substring(0, name.lastIndexOf('.'));
      originals.add(new Original(bare, Likeness.ROTATED));
    }
    if (!addWithoutEndings(bare, "", originals)) {
      int dot = bare.lastIndexOf('.');
      if (dot > 0) {
        addWithoutEndings(bare.substring(0, dot), bare.substring(dot), originals);
      }
      int separator = lastSeparator(bare, bare.length());
      if (separator > 0) {
        originals.add(new Original(bare.substring(0, separator), Likeness.VAGUE));
      }
    }
    return originals;
  }

  /** What the generations of one log have in common: their name but for its numbers. */
  public static String shapeOf(String name) {
    String bare = Compression.isArchiveName(name) ? name.substring(0, name.lastIndexOf('.')) : name;
    return DIGITS.matcher(bare).replaceAll("0");
  }

  /** Whether two names differ only by numbers, as {@code app-2.log.gz} and {@code app.log} do. */
  public static boolean differByNumbers(String one, String other) {
    return withoutNumbers(one).equals(withoutNumbers(other));
  }

  public boolean isVague() {
    return likeness == Likeness.VAGUE;
  }

  private static String withoutNumbers(String name) {
    return NUMBER_IN_SHAPE.matcher(shapeOf(name)).replaceAll("");
  }

  private static boolean addWithoutEndings(String stem, String extension, List<Original> into) {
    int end = stem.length();
    int numberCharacters = 0;
    boolean backup = false;
    for (int at = lastSeparator(stem, end); at > 0; at = lastSeparator(stem, end)) {
      String ending = stem.substring(at + 1, end);
      if (NUMBER.matcher(ending).matches()) {
        numberCharacters += ending.length();
      } else if (BACKUP_WORDS.contains(ending)) {
        backup = true;
      } else {
        break;
      }
      Likeness likeness;
      if (!backup && (extension.isEmpty() || numberCharacters >= DATE_CHARACTERS)) {
        likeness = Likeness.ROTATED;
      } else {
        likeness = backup || stem.charAt(at) == '.' ? Likeness.BACKUP : Likeness.VAGUE;
      }
      into.add(new Original(stem.substring(0, at) + extension, likeness));
      end = at;
    }
    return end < stem.length();
  }

  private static int lastSeparator(String name, int before) {
    int at = before - 1;
    while (at >= 0 && "._-".indexOf(name.charAt(at)) < 0) {
      at--;
    }
    return at;
  }
}
