package io.tailrace.agent.source.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.tailrace.agent.source.Arrivals;
import java.util.HashMap;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A request is one event. Its headers are the Content-Type and the request's parameters. */
final class BlobHandler implements RequestHandler {
  private static final Logger LOG = LoggerFactory.getLogger(BlobHandler.class);
  private static final int MOST_FORM_BYTES = 200_000;

  @Override
  public void handle(HttpRequest request, byte[] body, Arrivals arrivals) throws RequestException {
    Map<String, String> headers = new HashMap<>();
    if (body.length <= MOST_FORM_BYTES
        && HttpHeaderValues.APPLICATION_X_WWW_FORM_URLENCODED.contentEqualsIgnoreCase(
            HttpUtil.getMimeType(request))) {
      try {
        putParameters(body, /* hasPath= */ false, headers);
      } catch (IllegalArgumentException e) {
        LOG.debug("a body is no form, though curl calls every body so", e);
      }
    }
    try {
      // Netty makes a character of each byte.
      putParameters(request.uri().getBytes(ISO_8859_1), /* hasPath= */ true, headers);
    } catch (IllegalArgumentException e) {
      throw new RequestException(
          HttpResponseStatus.BAD_REQUEST, "the URL's query has a bad percent escape");
    }
    String type = request.headers().get(HttpHeaderNames.CONTENT_TYPE);
    if (type != null) {
      headers.putIfAbsent("Content-Type", type);
    }
    arrivals.add(headers, body, 0, body.length);
  }

  /** As in Flume, only an ampersand ends a value. */
  private static void putParameters(byte[] utf8, boolean hasPath, Map<String, String> headers) {
    QueryStringDecoder.builder()
        .hasPath(hasPath)
        .semicolonIsNormalChar(true)
        .build(new String(utf8, UTF_8))
        .parameters()
        .forEach((name, values) -> headers.put(name, values.get(0)));
  }
}
