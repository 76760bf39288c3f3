package io.tailrace.cli.ui;

import com.google.protobuf.ByteString;
import io.tailrace.console.Json;
import java.net.HttpURLConnection;
import java.util.Map;

/** What one HTTP request is answered with. */
record Reply(int status, String type, ByteString body) {
  /** Of a protobuf message, a record or a map, in the form that {@code -o json} has. */
  static Reply json(Object value) {
    return json(HttpURLConnection.HTTP_OK, value);
  }

  static Reply error(int status, String message) {
    return json(status, Map.of("error", message));
  }

  private static Reply json(int status, Object value) {
    return new Reply(status, "application/json", ByteString.copyFromUtf8(Json.onOneLine(value)));
  }
}
