package io.tailrace.console;

import com.google.gson.GsonBuilder;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import io.tailrace.topology.text.Printable;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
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
    if (!isJson()) {
      println(Printable.of(text));
    }
  }

  public void lines(List<String> lines) {
    lines.forEach(this::line);
  }

  /** Prints a protobuf message, a record or a map for scripts; only with {@code -o json}. */
  public void json(Object value) {
    if (isJson()) {
      // Printable's escapes are JSON's too, and cover controls that JSON lets through.
      toJson(value).lines().map(Printable::of).forEach(this::println);
    }
  }

  /** Prints one line to standard error, in either format. */
  public void warn(String text) {
    PrintWriter err = spec.commandLine().getErr();
    err.println(Printable.of(text));
    err.flush();
  }

  private void println(String text) {
    PrintWriter out = spec.commandLine().getOut();
    out.println(text);
    out.flush();
  }

  private static String toJson(Object value) {
    if (value instanceof Message message) {
      try {
        return JsonFormat.printer().alwaysPrintFieldsWithNoPresence().print(message);
      } catch (InvalidProtocolBufferException e) {
        throw new UncheckedIOException(e);
      }
    }
    return new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create().toJson(value);
  }
}
