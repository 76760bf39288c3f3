package io.tailrace.cli.trial;

import static io.tailrace.cli.trial.Expectations.AT;
import static io.tailrace.cli.trial.Expectations.BODY;
import static io.tailrace.cli.trial.Expectations.DROPPED;
import static io.tailrace.cli.trial.Expectations.EVENTS;
import static io.tailrace.cli.trial.Expectations.EXACT;
import static io.tailrace.cli.trial.Expectations.HEADERS;
import static io.tailrace.cli.trial.Expectations.INPUT;
import static io.tailrace.cli.trial.Expectations.SET_ASIDE;
import static io.tailrace.cli.trial.Expectations.SINK;
import static io.tailrace.cli.trial.Expectations.TO;
import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.cli.trial.Expectations.Arrival;
import io.tailrace.cli.trial.Expectations.Event;
import io.tailrace.console.CommandException;
import io.tailrace.console.Words;
import io.tailrace.topology.Problem;
import io.tailrace.topology.read.Problems;
import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.setting.SettingTypes;
import io.tailrace.topology.text.Suggestions;
import io.tailrace.topology.yaml.Item;
import io.tailrace.topology.yaml.Item.Field;
import io.tailrace.topology.yaml.PlainYaml;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads expected results. An unknown key is an error, or a typo would be a check that passes. */
final class ExpectationReader {
  static final int MOST_BYTES = 8 << 20;

  private static final int MOST_MISTAKES = 10;

  private final Problems problems;

  private ExpectationReader(Problems problems) {
    this.problems = problems;
  }

  /**
   * @param toUpdate whether it may be missing, or have no events yet
   */
  static Optional<Expectations> read(Path file, boolean toUpdate) throws IOException {
    if (Files.isDirectory(file)) {
      throw new CommandException(file + " is a folder; --expect takes a file");
    }
    try (InputStream in = Files.newInputStream(file)) {
      return Optional.of(parse(file, in.readNBytes(MOST_BYTES + 1), toUpdate));
    } catch (NoSuchFileException e) {
      if (toUpdate) {
        return Optional.empty();
      }
      throw new CommandException(file + ": no such file; --update writes it", e);
    }
  }

  static Expectations parse(Path file, byte[] content, boolean toUpdate) {
    if (content.length > MOST_BYTES) {
      throw new CommandException(file + ": expected results may take 8 MiB; take a smaller sample");
    }
    Problems problems = new Problems(file.toString());
    Expectations read = new ExpectationReader(problems).all(PlainYaml.fields(content, problems));
    if (read.events().isEmpty() && !toUpdate && !problems.hasErrors()) {
      problems.error(0, "it lists no 'events'; --update writes them");
    }
    if (problems.hasErrors()) {
      throw new CommandException(
          Words.listed(
              file
                  + " is not a file of expected results"
                  + (toUpdate ? ", and is left as it is:" : ":"),
              problems.inOrder().stream().map(Problem::toString).toList(),
              MOST_MISTAKES));
    }
    return read;
  }

  private Expectations all(Map<String, Field> fields) {
    allowOnly(
        fields,
        Stream.of(Scenario.TEXTS, Scenario.MAPS, List.of(EXACT, EVENTS))
            .flatMap(List::stream)
            .toList());
    Map<String, String> texts = new HashMap<>();
    Scenario.TEXTS.forEach(key -> text(fields.get(key)).ifPresent(text -> texts.put(key, text)));
    Map<String, Map<String, String>> maps = new HashMap<>();
    for (String key : Scenario.MAPS) {
      Map<String, String> entries = new HashMap<>();
      entries(fields.get(key))
          .forEach((name, field) -> text(field).ifPresent(text -> entries.put(name, text)));
      maps.put(key, entries);
    }
    return new Expectations(
        new Scenario(texts, maps),
        flag(fields.get(EXACT)),
        items(fields.get(EVENTS)).stream().map(this::event).toList());
  }

  private Event event(Field item) {
    Map<String, Field> fields = entries(item);
    allowOnly(fields, List.of(INPUT, TO, DROPPED, SET_ASIDE));
    List<Arrival> to = items(fields.get(TO)).stream().map(this::arrival).toList();
    boolean setAside = flag(fields.get(SET_ASIDE));
    Optional<String> dropped = text(fields.get(DROPPED)).filter(text -> asFlag(text).orElse(true));
    if (dropped.isPresent() == (setAside || !to.isEmpty())) {
      problems.error(
          item.line(),
          dropped.isPresent()
              ? "an event that is 'dropped' has no 'to' or 'setAside'"
              : "an event needs 'to', 'dropped' or 'setAside'");
    }
    return new Event(
        item.line(),
        text(fields.get(INPUT)),
        to,
        dropped.filter(text -> asFlag(text).isEmpty()),
        setAside);
  }

  private Arrival arrival(Field item) {
    if (item.value() instanceof Item.Scalar sink) {
      return new Arrival(sink.text(), Optional.empty(), Map.of(), Optional.empty());
    }
    Map<String, Field> fields = entries(item);
    allowOnly(fields, List.of(SINK, AT, HEADERS, BODY));
    if (!fields.containsKey(SINK)) {
      problems.error(item.line(), "each item of 'to' needs 'sink'");
    }
    Map<String, Optional<String>> headers = new TreeMap<>();
    entries(fields.get(HEADERS))
        .forEach(
            (name, field) ->
                headers.put(
                    name, field.value() instanceof Item.Absent ? Optional.empty() : text(field)));
    return new Arrival(
        text(fields.get(SINK)).orElse(""), text(fields.get(AT)), headers, text(fields.get(BODY)));
  }

  private void allowOnly(Map<String, Field> fields, List<String> keys) {
    for (Field field : fields.values()) {
      if (!keys.contains(field.key())) {
        problems.error(
            field.line(),
            "unknown key " + quoted(field.key()) + Suggestions.hintOrList(field.key(), keys));
      }
    }
  }

  private Optional<String> text(@Nullable Field field) {
    if (field == null) {
      return Optional.empty();
    } else if (field.value() instanceof Item.Scalar scalar) {
      return Optional.of(scalar.text());
    }
    problems.error(field.line(), quoted(field.key()) + " takes one value; put text in quotes");
    return Optional.empty();
  }

  private boolean flag(@Nullable Field field) {
    Optional<String> text = text(field);
    if (field != null && text.isPresent() && asFlag(text.get()).isEmpty()) {
      problems.error(field.line(), quoted(field.key()) + " is true or false");
    }
    return text.flatMap(ExpectationReader::asFlag).orElse(false);
  }

  private static Optional<Boolean> asFlag(String text) {
    try {
      return Optional.of(SettingTypes.FLAG.parse(text).getFlag());
    } catch (InvalidValueException e) {
      return Optional.empty();
    }
  }

  private Map<String, Field> entries(@Nullable Field field) {
    if (field != null && field.value() instanceof Item.Mapping mapping) {
      return mapping.fields();
    } else if (field != null && !(field.value() instanceof Item.Absent)) {
      problems.error(field.line(), quoted(field.key()) + " takes 'key: value' pairs here");
    }
    return Map.of();
  }

  private static List<Field> items(@Nullable Field field) {
    return field == null || field.value() instanceof Item.Absent ? List.of() : field.items();
  }
}
