package io.tailrace.topology.yaml;

import static io.tailrace.topology.text.Printable.quoted;

import io.tailrace.topology.read.Problems;
import io.tailrace.topology.read.UnreadableException;
import io.tailrace.topology.yaml.Item.Absent;
import io.tailrace.topology.yaml.Item.Field;
import io.tailrace.topology.yaml.Item.Mapping;
import io.tailrace.topology.yaml.Item.Scalar;
import io.tailrace.topology.yaml.Item.Sequence;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Parse;
import org.snakeyaml.engine.v2.events.AliasEvent;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.NodeEvent;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

/**
 * Builds the items of a YAML file from the parser's events. The library's own composer bounds
 * neither nesting nor what aliases expand to.
 */
final class Document {
  private static final int MOST_DEPTH = 32;
  private static final long MOST_EXPANDED = 16 << 20;
  private static final int WEIGHT_OF_ITEM = 8;
  private static final Set<String> NULLS = Set.of("", "~", "null", "Null", "NULL");

  private record Anchored(Item item, long weight) {}

  private final Iterator<Event> events;
  private final Problems problems;
  private final Map<String, Anchored> anchors = new HashMap<>();
  private long weight;

  private Document(String text, Problems problems) {
    LoadSettings settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setBufferSize(text.length() + 1)
            .build();
    this.events = new Parse(settings).parseString(text).iterator();
    this.problems = problems;
  }

  /** {@link Absent} if the file has no content. */
  static Item parse(String text, Problems problems) {
    Document document = new Document(text, problems);
    try {
      return document.root();
    } catch (NumberFormatException e) {
      // The scanner lets this out for an escape beyond the range of an int.
      throw SyntaxErrors.ofEscape(text);
    } catch (YamlEngineException e) {
      throw SyntaxErrors.explain(e, text);
    }
  }

  private Item root() {
    Item root = new Absent(0);
    while (events.hasNext()) {
      if (events.next().getEventId() != Event.ID.DocumentStart) {
        continue;
      }
      Item item = item(events.next(), 0);
      if (root instanceof Absent) {
        root = item;
      } else if (!(item instanceof Absent)) {
        problems.error(item.line(), "a second YAML document starts here; a file holds only one");
      }
    }
    return root;
  }

  private Item item(Event event, int depth) {
    int line = event.getStartMark().orElseThrow().getLine() + 1;
    if (depth > MOST_DEPTH) {
      throw new UnreadableException(line, "nested more than " + MOST_DEPTH + " levels deep");
    }
    if (event instanceof AliasEvent alias) {
      return aliased(alias.getAlias().getValue(), line);
    }
    long before = weight;
    grow(WEIGHT_OF_ITEM, line);
    Item item =
        switch (event.getEventId()) {
          case SequenceStart -> sequence(line, depth);
          case MappingStart -> mapping(line, depth);
          default -> scalar((ScalarEvent) event, line);
        };
    ((NodeEvent) event)
        .getAnchor()
        .ifPresent(anchor -> anchors.put(anchor.getValue(), new Anchored(item, weight - before)));
    return item;
  }

  private Item aliased(String name, int line) {
    Anchored anchored = anchors.get(name);
    if (anchored == null) {
      throw new UnreadableException(
          line,
          quoted("*" + name)
              + " refers to no earlier anchor; put text that starts with * in quotes");
    }
    grow(anchored.weight(), line);
    return anchored.item();
  }

  private void grow(long by, int line) {
    weight += by;
    if (weight > MOST_EXPANDED) {
      throw new UnreadableException(
          line, "with its aliases written out, the file exceeds " + (MOST_EXPANDED >> 20) + " MiB");
    }
  }

  private Item scalar(ScalarEvent event, int line) {
    // The line break that ends a block of text is layout; no setting wants it.
    boolean block = event.isLiteral() || event.isFolded();
    String text = block ? event.getValue().stripTrailing() : event.getValue();
    grow(text.length(), line);
    if (event.getTag().filter(tag -> !tag.startsWith("tag:yaml.org,2002:")).isPresent()) {
      problems.error(
          line,
          "the tag %s has no meaning here; put text that starts with ! in quotes"
              .formatted(quoted(event.getTag().get())));
    }
    if (text.indexOf('\uFFFD') >= 0) {
      problems.error(line, quoted(text) + " is not valid UTF-8; save the file as UTF-8");
    }
    return event.isPlain() && NULLS.contains(text) ? new Absent(line) : new Scalar(line, text);
  }

  private Item sequence(int line, int depth) {
    List<Item> items = new ArrayList<>();
    for (Event next = events.next();
        next.getEventId() != Event.ID.SequenceEnd;
        next = events.next()) {
      items.add(item(next, depth + 1));
    }
    return new Sequence(line, items);
  }

  private Item mapping(int line, int depth) {
    Map<String, Field> fields = new LinkedHashMap<>();
    for (Event next = events.next();
        next.getEventId() != Event.ID.MappingEnd;
        next = events.next()) {
      Item key = item(next, depth + 1);
      Event start = events.next();
      Item value = item(start, depth + 1);
      if (!(key instanceof Scalar name)) {
        problems.error(key.line(), "a key must be text; put it, or a value like {{x}}, in quotes");
        continue;
      }
      // The sink type null needs no quotes.
      if (name.text().equals("type")
          && start instanceof ScalarEvent text
          && text.getValue().equals("null")) {
        value = new Scalar(value.line(), "null");
      }
      Field first = fields.putIfAbsent(name.text(), new Field(name.text(), name.line(), value));
      if (first != null) {
        problems.error(
            name.line(), quoted(name.text()) + " is given twice, first on line " + first.line());
      }
    }
    Field merge = fields.remove("<<");
    if (merge != null) {
      merge(merge, fields);
    }
    return new Mapping(line, fields);
  }

  private void merge(Field merge, Map<String, Field> fields) {
    for (Item item : merge.value() instanceof Sequence all ? all.items() : List.of(merge.value())) {
      if (item instanceof Mapping mapping) {
        mapping.fields().forEach(fields::putIfAbsent);
      } else {
        problems.error(merge.line(), "'<<' merges maps only");
      }
    }
  }
}
