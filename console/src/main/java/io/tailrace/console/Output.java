package io.tailrace.console;

import io.tailrace.topology.text.Printable;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The {@code -o} option, and where a command prints. Mix it into every command. */
public final class Output {
  enum Format {
    TEXT,
    JSON
  }

  @Spec private CommandSpec spec;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FORMAT",
      description = "text (the default) or json.")
  private Format format = Format.TEXT;

  public boolean isJson() {
    return format == Format.JSON;
  }

  /** Prints one line for people, made safe for a terminal; nothing with {@code -o json}. */
  public void line(String text) {
    print(List.of(Line.plain(text)));
  }

  /** Likewise, for a sentence: on a terminal, a long one wraps between words. */
  public void say(String text) {
    lines(Terminal.isOutput() ? Layout.wrap(text) : List.of(text));
  }

  public void say(List<String> sentences) {
    sentences.forEach(this::say);
  }

  /** Likewise, in colour where that is welcome. */
  public void print(List<Line> lines) {
    if (!isJson()) {
      lines.forEach(line -> println(line.printed(Terminal.hasColour())));
    }
  }

  public void lines(List<String> lines) {
    lines.forEach(this::line);
  }

  /** Prints a protobuf message, a record or a map for scripts; only with {@code -o json}. */
  public void json(Object value) {
    if (isJson()) {
      // Printable's escapes are JSON's too, and cover controls that JSON lets through.
      Json.indented(value).lines().map(Printable::of).forEach(this::println);
    }
  }

  /** Likewise, on one line, for a command that prints one object after another. */
  public void jsonLine(Object value) {
    if (isJson()) {
      println(Printable.of(Json.onOneLine(value)));
    }
  }

  /** Prints one line to standard error, in either format. */
  public void warn(String text) {
    Commands.printError(spec.commandLine(), text);
  }

  /** Whether nobody reads any more, as after {@code | head}. An endless command ends then. */
  public boolean isClosed() {
    return spec.commandLine().getOut().checkError();
  }

  /** Only where the terminal {@linkplain Terminal#canDraw can draw}. */
  public Screen openScreen() {
    return new Screen(spec.commandLine().getOut());
  }

  private void println(String text) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(text);
    out.flush();
  }
}
