package io.tailrace.agent.interceptor;

import static io.tailrace.agent.testing.Waiting.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tailrace.agent.health.Health;
import io.tailrace.agent.testing.Destination;
import io.tailrace.agent.testing.FaultyDisk;
import io.tailrace.agent.testing.Fleet;
import io.tailrace.agent.testing.Folders;
import io.tailrace.agent.testing.Lines;
import io.tailrace.agent.testing.Loopback;
import io.tailrace.agent.testing.TestingAgent;
import io.tailrace.proto.plan.Component;
import io.tailrace.topology.model.Metric;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class InterceptorsTest {
  private static final String NODE =
      "sources: {in: {type: netcat, port: %d, interceptors: [%s]}}\nsinks: {out: {type: logger}}";

  private static final String TAIL =
      """
      sources:
        in:
          type: taildir
          paths: ['%s']
          interceptors: [{type: search_replace, regex: secret, replacement: '***'}, %s]
      sinks: {out: {type: logger, %s}}
      """;
  private static final String RUNAWAY = "a".repeat(60);

  @AutoClose private final Fleet fleet = new Fleet();
  private final TestingAgent agent = fleet.agent();
  private final int port = Loopback.freePort();

  @Test
  void lateLinesLandInTheirOwnHourAndOneWithoutATimeIsKept() throws Exception {
    Path log = fleet.file("app.log");
    Lines.append(
        log,
        List.of(
            "2020-03-01T10:15:00Z INFO old",
            "2020-03-01T10:15:01Z INFO GET /health",
            "2020-03-01T13:30:00.250+02:00 ERROR older zone",
            "yesterday WARN no time"));
    agent.apply(
        """
        sources:
          in:
            type: taildir
            paths: ['%s']
            interceptors:
              - {type: drop, regex: 'GET /health'}
              - {type: extract, regex: '^(?<time>\\S+) (?<level>\\w+)'}
              - {type: timestamp, from: time, format: iso8601}
        sinks:
          store: {type: hdfs, path: 'file://%s/%%Y-%%m-%%d/%%H'}
          alerts: {type: logger, when: {level: [ERROR, FATAL]}, whenFull: drop}
        """,
        log, fleet.file("out"));

    agent.sink("alerts").awaitOnce(List.of("2020-03-01T13:30:00.250+02:00 ERROR older zone"));
    agent.awaitMetric("in", Metric.EVENTS_FILTERED, 1);
    assertThat(agent.metric("in", Metric.TIMES_UNPARSED)).isEqualTo(1);
    assertThat(agent.notices("in")).contains("'yesterday' is not a time");
    eventually(() -> assertThat(fleet.file("out").toFile().list()).hasSize(2));
    agent.stop();
    assertThat(Folders.finishedLines(fleet.file("out/2020-03-01/10")))
        .containsExactly("2020-03-01T10:15:00Z INFO old");
    assertThat(Folders.finishedLines(fleet.file("out/2020-03-01/11")))
        .singleElement()
        .asString()
        .endsWith("older zone");
    assertThat(Folders.finishedLines(fleet.file("out")))
        .hasSize(3)
        .contains("yesterday WARN no time");
  }

  @Test
  void headersAreSetKeptAndRemovedInOrder() throws Exception {
    long before = System.currentTimeMillis();
    List<Destination.Event> events =
        through(
            """
            {type: static, header: a, value: first}, {type: static, header: a, value: second}, \
            {type: static, header: b, value: x}, {type: static, header: b, value: y, keepExisting: false}, \
            {type: static, header: tmp1, value: x}, {type: static, header: c, value: x}, \
            {type: remove_header, headers: c, matching: 'tmp.|b.'}, {type: timestamp}, {type: host}\
            """,
            List.of("one", "", "three"),
            3);

    assertThat(events).extracting(Destination.Event::body).containsExactly("one", "", "three");
    for (Destination.Event event : events) {
      assertThat(event.headers())
          .containsOnlyKeys("a", "b", "timestamp", "host")
          .containsEntry("a", "first")
          .containsEntry("b", "y");
      assertThat(Long.parseLong(event.headers().get("timestamp"))).isGreaterThanOrEqualTo(before);
    }
  }

  @Test
  void bodiesAreFilteredSearchedAndReplaced() throws Exception {
    List<Destination.Event> events =
        through(
            """
            {type: regex_filter, regex: '.*card'}, \
            {type: regex_extractor, regex: '(\\d+)-(x)?(\\d+)', headers: [one, none, two, spare]}, \
            {type: search_replace, regex: '\\d+-(\\d+)', replacement: '*-$1'}\
            """,
            List.of("no", "卡 card 12-34 56-78", "card"),
            2);

    assertThat(events)
        .containsExactly(
            new Destination.Event(Map.of("one", "12", "two", "34"), "卡 card *-34 *-78"),
            new Destination.Event(Map.of(), "card"));
  }

  @Test
  void headersThatOutgrowOneBatchLoseNothing() throws Exception {
    List<String> lines = Lines.append(fleet.file("app.log"), Lines.numbered("", 70_000));
    agent.apply(
        "sources: {in: {type: taildir, paths: ['%s'], interceptors: [{type: uuid, prefix: p-}]}}\nsinks: {out: {type: logger}}",
        fleet.file("app.log"));

    agent.sink("out").awaitOnce(lines);
    assertThat(
            agent.sink("out").events().stream()
                .map(event -> event.headers().get("id"))
                .filter(id -> id.startsWith("p-"))
                .distinct()
                .count())
        .isEqualTo(lines.size());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          type: drop, regex: '^(.*a){12}b'           |
          type: search_replace, regex: '^(.*a){12}b' |
          type: extract, regex: '^(?<n>.*a){12}b'    | unless: {n: a}
          """)
  void anEventThatCannotBeMaskedFilteredOrRoutedIsSetAsideOnce(String interceptor, String condition)
      throws Exception {
    Path log = fleet.file("app.log");
    Lines.append(log, List.of("before", RUNAWAY + " secret", "after"));
    agent.apply(TAIL, log, "{" + interceptor + "}", Objects.toString(condition, ""));

    agent.sink("out").awaitOnce(List.of("before", "after"));
    agent.awaitMetric("in", Metric.EVENTS_SET_ASIDE, 1);
    eventually(() -> assertThat(agent.notices("in")).contains("interceptor 2", "too many steps"));
    agent.kill();
    Lines.append(log, List.of("later"));

    agent.start().sink("out").awaitOnce(List.of("before", "after", "later"));
    assertThat(agent.notices("in")).contains("set-aside");
    assertThat(setAside()).singleElement().asString().contains(RUNAWAY + " ***");
  }

  @ParameterizedTest
  @ValueSource(strings = {"set-aside", ".segment"})
  void aDiskThatFailsNeitherLosesNorRepeatsWhatIsSetAside(String where) throws Exception {
    Path log = fleet.file("app.log");
    Lines.append(log, List.of("before"));
    agent.apply(TAIL, log, "{type: drop, regex: '^(.*a){12}b'}", "");
    agent.sink("out").awaitOnce(List.of("before"));

    agent.disk().fail(FaultyDisk.Fault.FAILED_SYNC, where);
    Lines.append(log, List.of(RUNAWAY, "after"));
    agent.awaitProblem("in", "cannot");
    agent.kill();
    agent.disk().heal();

    agent.start().sink("out").awaitOnce(List.of("before", "after"));
    eventually(() -> assertThat(setAside()).singleElement().asString().contains(RUNAWAY));
  }

  @ParameterizedTest
  @CsvSource({"FROZEN, cannot set events aside", "FAILED_SYNC, cannot write the journal"})
  void aDiskThatFailsJustAfterABatchIsDurableDoesNotRepeatIt(FaultyDisk.Fault fault, String problem)
      throws Exception {
    agent.apply(NODE, port, "{type: drop, regex: '^(.*a){12}b'}").awaitHealthy();
    agent.disk().failFromRenameTo(".jsonl", fault, ".segment");

    try (Socket client = Loopback.connect(port)) {
      client.getOutputStream().write(Lines.text(List.of(RUNAWAY, "kept")));
      agent.awaitProblem("in", problem);
      agent.disk().heal();

      agent.hurryUntil(() -> assertThat(agent.problems("in")).isEmpty());
    }
    assertThat(Folders.lines(agent.stateDir(), ".jsonl")).hasSize(1);
    Lines.send(port, List.of("later"));
    agent.hurryUntil(() -> assertThat(agent.sink("out").lines()).contains("later"));
    agent.sink("out").awaitOnce(List.of("kept", "later"));
  }

  @Test
  void headerNamesThatRanAwayCostTheNextBatchNoSteps() {
    Component plan =
        TestingAgent.plan(NODE, port, "{type: remove_header, matching: '(.*a){5}b'}")
            .getSources(0)
            .getSource()
            .getInterceptors(0);
    Health health = new Health("in", agent.clock());
    Interceptor remover =
        BuiltInInterceptors.make(
            plan.getType(),
            new InterceptorContext("remover", Settings.of(plan), "netcat", health, "host"));
    Event event = new Event();
    event.setHeaders(Map.of("a".repeat(400), "runs away"));
    for (int runaway = 0; runaway < 4; runaway++) {
      assertThatThrownBy(() -> remover.intercept(event, passed -> {}))
          .hasMessageContaining("too many steps");
    }

    remover.startBatch();
    event.setHeaders(Map.of("a".repeat(40), "is slow", "aaaaab", "matches"));
    remover.intercept(event, passed -> {});

    assertThat(event.headers()).containsOnlyKeys("a".repeat(40));
  }

  @Test
  void anExtractThatNoRouteReadsLetsItsEventPass() throws Exception {
    through("{type: extract, regex: '^(?<n>.*a){12}b'}", List.of(RUNAWAY, "plain"), 2);

    assertThat(agent.metric("in", Metric.INTERCEPTOR_FAILURES)).isEqualTo(1);
  }

  @Test
  void anEventThatGrewTooLargeIsSetAsideMasked() throws Exception {
    Path log = fleet.file("app.log");
    Lines.append(log, List.of("secret " + "x".repeat(800_000), "after"));
    agent.apply(TAIL, log, "{type: extract, regex: '^(?<a>(?<b>(?<c>.*)))'}", "");

    agent.awaitMetric("in", Metric.EVENTS_SET_ASIDE, 1);
    agent.sink("out").awaitOnce(List.of("after"));
    assertThat(setAside()).singleElement().matches(line -> !line.contains("secret"));
  }

  @Test
  void aNullHeaderIsThePluginsFaultAndALaterFailureIsNeverSwallowed() throws Exception {
    Interceptor careless =
        (event, next) -> {
          event.setHeader("name", event.headers().get("given"));
          assertThatThrownBy(() -> next.accept(event)).hasMessage("downstream");
        };
    Component source = Component.newBuilder().addInterceptors(Component.newBuilder()).build();
    List<String> causes = new ArrayList<>();
    try (Chain chain =
        Chain.of(source, (type, context) -> careless, new Health("in", agent.clock()), "host")) {
      chain.startBatch(
          new Chain.Outlet() {
            @Override
            public void keep(Event event) {
              throw new IllegalStateException("downstream");
            }

            @Override
            public void setAside(Event event, String cause) {
              causes.add(cause);
            }

            @Override
            public boolean routesBy(String header) {
              return false;
            }
          });
      Event event = new Event();
      chain.run(event);
      event.setHeader("given", "value");

      assertThatThrownBy(() -> chain.run(event)).hasMessage("downstream");
      assertThat(causes).singleElement().asString().contains("value is null");
    }
  }

  @Test
  void aRegexThatRecursesStillMatchesALongLineAndGivesUpOnAHugeOne() {
    BoundedRegex regex = new BoundedRegex(Pattern.compile("(a|b)*c"));

    assertThat(regex.<Boolean>search("ab".repeat(20_000) + "c", Matcher::matches)).isTrue();
    assertThatThrownBy(() -> regex.search("ab".repeat(2_000_000) + "c", Matcher::matches))
        .hasMessageContaining("nests too deeply");
  }

  @Test
  void aQuadraticSearchIsNoRunawayEvenAfterSome() {
    BoundedRegex regex = new BoundedRegex(Pattern.compile("(.*)ERROR(.*)"));
    for (int line = 0; line < 4; line++) {
      assertThatThrownBy(() -> regex.search("x".repeat(20_000), Matcher::find))
          .hasMessageContaining("too many steps");
    }

    for (int line = 0; line < 10; line++) {
      assertThat(regex.<Boolean>search("x".repeat(1_000), Matcher::find)).isFalse();
    }
  }

  private List<Destination.Event> through(String interceptors, List<String> lines, int expected)
      throws Exception {
    agent.apply(NODE, port, interceptors).awaitHealthy();
    Lines.send(port, lines);
    agent.awaitMetric("out", Metric.EVENTS_OUT, expected);
    agent.awaitMetric("in", Metric.EVENTS_FILTERED, lines.size() - expected);
    eventually(() -> assertThat(agent.sink("out").events()).hasSize(expected));
    return agent.sink("out").events();
  }

  private List<String> setAside() throws IOException {
    return Folders.lines(agent.stateDir(), "set-aside/");
  }
}
