package io.tailrace.topology.template;

import static io.tailrace.topology.template.LayoutTest.layout;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.topology.setting.InvalidValueException;
import io.tailrace.topology.template.Layout.Place;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.LongRange;

class LayoutPropertiesTest {
  private static final long YEAR_1975 = 157_766_400_000L;
  private static final long YEAR_2100 = 4_102_444_800_000L;

  @Property(seed = "1", tries = 3000)
  void anyTextIsRefusedWithAMessageOrStaysBelowItsFixedPart(
      @ForAll("templates") String path, @ForAll("values") String value) {
    Layout layout;
    try {
      layout = layout(path, "%{a}", "UTC", Duration.ZERO);
    } catch (InvalidValueException e) {
      assertThat(e.getMessage()).isNotBlank();
      return;
    }
    Place place = layout.place(0, Map.of("a", value));
    assertThat((place.folder() + place.prefix()).split("/", -1))
        .allSatisfy(LayoutPropertiesTest::assertLegal);
  }

  @Property(seed = "2", tries = 3000)
  void aValueIsOneVisibleNameAndAnyChangeIsReported(@ForAll("values") String value) {
    Place place = layout("/%{a}", "%{a}", "UTC", Duration.ZERO).place(0, Map.of("a", value));

    String folder = place.folder().substring(0, place.folder().length() - 1);
    for (String name : List.of(folder, place.prefix())) {
      assertLegal(name);
      assertThat(name).doesNotStartWith(".").doesNotStartWith("_");
    }
    assertThat(place.fallback() == null).isEqualTo(place.prefix().equals(value));
  }

  @Property(seed = "3")
  void timesWithinAStepShareTheirPlace(
      @ForAll("timeEscapes") String escapes,
      @ForAll("zones") String zone,
      @ForAll @LongRange(min = YEAR_1975, max = YEAR_2100) long time) {
    Layout layout = layout("/" + escapes, "p", zone, Duration.ZERO);
    long start = time - time % layout.timeStepMillis();

    assertThat(layout.place(time, Map.of()))
        .isEqualTo(layout.place(start, Map.of()))
        .isEqualTo(layout.place(start + layout.timeStepMillis() - 1, Map.of()));
  }

  @Provide
  Arbitrary<String> templates() {
    return joined(
        Arbitraries.of(
            "/",
            "/",
            "/",
            ".",
            "..",
            "%",
            "%%",
            "%{a}",
            "%{a}",
            "%{b}",
            "%Y",
            "%c",
            "%D",
            "%{",
            "}",
            "%[IP]",
            "x",
            "é",
            " ",
            "hdfs://",
            "file:",
            "[",
            "$1",
            "y".repeat(200)));
  }

  @Provide
  Arbitrary<String> values() {
    return joined(
        Arbitraries.oneOf(
            Arbitraries.of("/", ".", "..", "_", ":", "\\", "\n", " ", "a", "😀", "語".repeat(60)),
            Arbitraries.strings().ofMaxLength(5)));
  }

  @Provide
  Arbitrary<String> timeEscapes() {
    return joined(Arbitraries.of("YymnbBdejaAHkIlpMSzstDc".split("")).map(letter -> "%" + letter))
        .filter(text -> !text.isEmpty());
  }

  @Provide
  Arbitrary<String> zones() {
    return Arbitraries.of("UTC", "Asia/Kathmandu", "Australia/Lord_Howe", "America/St_Johns");
  }

  private static Arbitrary<String> joined(Arbitrary<String> pieces) {
    return pieces.list().ofMaxSize(8).map(list -> String.join("", list));
  }

  private static void assertLegal(String name) {
    assertThat(name).isNotIn("", ".", "..").doesNotContainPattern("[/:\\p{Cntrl}]");
    assertThat(name.getBytes(UTF_8)).hasSizeLessThanOrEqualTo(255);
    assertThat(new String(name.getBytes(UTF_8), UTF_8)).isEqualTo(name);
  }
}
