package io.tailrace.topology.template;

import static java.time.temporal.ChronoUnit.DAYS;
import static java.time.temporal.ChronoUnit.MONTHS;
import static java.time.temporal.ChronoUnit.YEARS;

import io.tailrace.topology.setting.InvalidValueException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** The spans of time that a sink's folders stand for. */
public final class Buckets {
  private final List<List<Part>> names;
  private final List<TimeEscape> escapes;
  private final ChronoUnit unit;
  private final ZoneId zone;
  private final Rounding rounding;

  /** Throws {@link InvalidValueException}, with the cause, unless each folder's time ends. */
  public Buckets(PathTemplate path, PrefixTemplate prefix, ZoneId zone, Rounding rounding) {
    this.names = prefix.foldersBelow(path);
    this.escapes = names.stream().flatMap(TimeEscape::in).toList();
    this.unit = BucketNames.unit(names);
    this.zone = zone;
    this.rounding = rounding;
  }

  /** The instant from which on no time belongs in the folder of this one. */
  public long end(long timeMillis) {
    Instant time = Instant.ofEpochMilli(timeMillis);
    LocalDateTime localEnd = localEnd(LocalDateTime.ofInstant(time, zone));
    // Where clocks change, a folder may end at the change, or come round again after it.
    List<Instant> candidates = new ArrayList<>();
    candidates.add(localEnd.toInstant(zone.getRules().getOffset(time)));
    candidates.add(nextRounding(time));
    for (ZoneOffsetTransition change = zone.getRules().nextTransition(time);
        change != null && !change.getInstant().isAfter(localEnd.toInstant(ZoneOffset.MIN));
        change = zone.getRules().nextTransition(change.getInstant())) {
      candidates.add(change.getInstant());
      candidates.add(localEnd.toInstant(change.getOffsetAfter()));
      candidates.add(nextRounding(change.getInstant()));
    }
    String values = values(timeMillis);
    return candidates.stream()
        .mapToLong(Instant::toEpochMilli)
        .filter(end -> end > timeMillis && values(end - 1).equals(values))
        .max()
        .orElse(candidates.get(0).toEpochMilli());
  }

  /** The first time after this one at which any folder ends. */
  public long nextEnd(long timeMillis) {
    long end = end(timeMillis);
    ZoneOffsetTransition change = zone.getRules().nextTransition(Instant.ofEpochMilli(timeMillis));
    long changeMillis = change == null ? end : change.getInstant().toEpochMilli();
    // When clocks go back, earlier folders come round again, and end before this one.
    return changeMillis < end ? Math.min(end, end(changeMillis)) : end;
  }

  /** How many of a folder's names come before the first that shows the time. */
  public int untimedNames() {
    return (int) names.stream().takeWhile(name -> TimeEscape.in(name).findAny().isEmpty()).count();
  }

  /** The folder of this time, if nothing but the time decides it. */
  public Optional<String> onlyFolder(long timeMillis) {
    StringBuilder folder = new StringBuilder();
    for (List<Part> name : names) {
      StringBuilder text = new StringBuilder();
      for (Part part : name) {
        if (part instanceof Part.Literal literal) {
          text.append(literal.text());
        } else if (part instanceof Part.Time time) {
          text.append(value(time.escape(), timeMillis));
        } else {
          return Optional.empty();
        }
      }
      folder.append(FileNames.shorten(text.toString(), FileNames.MAX_BYTES)).append('/');
    }
    return Optional.of(folder.toString());
  }

  /** A name with %z shows the offset of the rounded time, and so may change only then. */
  private Instant nextRounding(Instant time) {
    return rounding.next(rounding.apply(time.atZone(zone.getRules().getOffset(time)))).toInstant();
  }

  private LocalDateTime localEnd(LocalDateTime time) {
    LocalDateTime start =
        switch (unit) {
          case YEARS -> time.truncatedTo(DAYS).withDayOfYear(1);
          case MONTHS -> time.truncatedTo(DAYS).withDayOfMonth(1);
          default -> time.truncatedTo(unit);
        };
    if (unit.compareTo(DAYS) >= 0) {
      return start.plus(1, unit);
    }
    ZonedDateTime rounded = rounding.apply(time.atZone(ZoneOffset.UTC));
    ZonedDateTime unitEnd = rounded.truncatedTo(unit).plus(1, unit);
    ZonedDateTime end = rounded;
    while (end.isBefore(unitEnd)) {
      end = rounding.next(end);
    }
    return end.toLocalDateTime();
  }

  private String values(long timeMillis) {
    return escapes.stream().map(each -> value(each, timeMillis)).collect(Collectors.joining("/"));
  }

  private String value(TimeEscape escape, long timeMillis) {
    return escape.format(rounding.apply(Instant.ofEpochMilli(timeMillis).atZone(zone)), timeMillis);
  }
}
