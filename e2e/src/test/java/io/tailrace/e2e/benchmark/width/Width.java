package io.tailrace.e2e.benchmark.width;

import io.tailrace.console.CommandException;
import io.tailrace.e2e.benchmark.Benchmarks;
import io.tailrace.e2e.benchmark.Workplace;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileUtil;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Times each feature in Tailrace and in Flume, and prints a row of Markdown for each. */
@Command(name = "width", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Width implements Callable<Integer> {
  private static final String CTL = "ctl";

  @Parameters(paramLabel = "CASE", description = "Names of cases, or regular expressions for them.")
  private List<Pattern> wanted = List.of(Pattern.compile(".*"));

  @Option(
      names = "--only",
      paramLabel = "PRODUCT",
      description = "One of: ${COMPLETION-CANDIDATES}.")
  private List<Product> products = List.of(Product.values());

  @Option(names = "--runs", description = "How often each case runs. The figures are medians.")
  private int runs = 1;

  @Option(
      names = "--seconds",
      description = "About how long the warm-up and the timed round each last.")
  private double seconds = 2;

  @Option(names = "--scale", description = "Also times an input that is this many times as large.")
  private int scale = 1;

  private int sites;
  private int failures;

  public static void main(String[] arguments) {
    Benchmarks.runAndExit(new Width(), arguments);
  }

  @Override
  public Integer call() throws Exception {
    if (runs < 1 || seconds <= 0 || scale < 1) {
      throw new CommandException("it takes a run, some time, and a scale of at least 1");
    }
    List<String> names =
        Stream.concat(Cases.all().stream().map(each -> each.name), Stream.of(CTL)).toList();
    for (Pattern pattern : wanted) {
      if (names.stream().noneMatch(pattern.asMatchPredicate())) {
        throw new CommandException(
            "no case is named " + pattern + "; there are " + String.join(", ", names));
      }
    }
    Path folder = Workplace.create("width");
    try (Services services = new Services(folder.resolve("services"))) {
      System.out.println("\n" + Row.HEADING);
      for (Case each : Cases.all()) {
        if (isWanted(each.name)) {
          time(each, folder, services);
        }
      }
    }
    if (isWanted(CTL) && products.contains(Product.TAILRACE)) {
      BigTopology.time(folder);
    }
    if (failures > 0) {
      return 1;
    }
    FileUtil.fullyDelete(folder.toFile());
    return 0;
  }

  private boolean isWanted(String name) {
    return wanted.stream().anyMatch(pattern -> pattern.matcher(name).matches());
  }

  private void time(Case subject, Path folder, Services services) {
    Text text = Text.of(subject.log);
    Row usual = new Row("`" + subject.name + "`");
    Row large = new Row("`" + subject.name + "`, " + scale + " times the size");
    for (int run = 0; run < runs; run++) {
      for (Product product : products.stream().filter(subject.products::contains).toList()) {
        Path home = folder.resolve(subject.name + "-" + sites++);
        try (Site site = new Site(home, services)) {
          List<Heat.Figures> figures = new Heat(subject, text, site, product).run(seconds, scale);
          usual.add(product, figures.get(0));
          large.add(product, figures.get(figures.size() - 1));
        } catch (Exception | AssertionError e) {
          System.err.println(subject.name + " failed in " + product + ", see " + home + ": " + e);
          failures++;
          continue;
        }
        FileUtil.fullyDelete(home.toFile());
      }
    }
    System.out.println(scale == 1 ? usual : usual + "\n" + large);
  }
}
