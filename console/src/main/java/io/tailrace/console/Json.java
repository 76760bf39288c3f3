package io.tailrace.console;

import com.google.gson.GsonBuilder;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.util.JsonFormat;
import java.io.UncheckedIOException;

/** A protobuf message, a record or a map as JSON. */
public final class Json {
  private Json() {}

  public static String onOneLine(Object value) {
    return of(value, false);
  }

  static String indented(Object value) {
    return of(value, true);
  }

  private static String of(Object value, boolean pretty) {
    if (value instanceof Message message) {
      JsonFormat.Printer printer = JsonFormat.printer().alwaysPrintFieldsWithNoPresence();
      try {
        return (pretty ? printer : printer.omittingInsignificantWhitespace()).print(message);
      } catch (InvalidProtocolBufferException e) {
        throw new UncheckedIOException(e);
      }
    }
    GsonBuilder gson = new GsonBuilder().disableHtmlEscaping();
    return (pretty ? gson.setPrettyPrinting() : gson).create().toJson(value);
  }
}
