package io.tailrace.agent.source.http;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpDecoderConfig;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpObject;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.util.ReferenceCountUtil;
import io.tailrace.agent.net.Connection;
import io.tailrace.agent.source.Arrivals;
import io.tailrace.agent.source.SourceContext;
import io.tailrace.agent.source.tcp.Client;
import io.tailrace.topology.component.HttpSourceType;
import io.tailrace.topology.model.Metric;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One connection's requests, and the responses that wait for their events to be stored. */
final class HttpExchanges implements Client {
  private static final int MOST_HEAD_BYTES = 8 << 10;
  private static final int BYTES_WORTH_ANSWERING = 64 << 10;
  private static final int OWED_BYTES_TO_PAUSE = 16 << 10;

  /** Only a flood of tiny bad requests gets so far past the pause. */
  private static final int OWED_BYTES_TO_CLOSE = 64 << 10;

  private static final Set<HttpMethod> METHODS = Set.of(HttpMethod.POST, HttpMethod.GET);

  private final Connection connection;
  private final RequestHandler handler;
  private final Arrivals arrivals;
  private final SourceContext context;
  private final int maxBytes;

  /** Runs Netty's decoder on the source's thread. */
  private final EmbeddedChannel decoder =
      new EmbeddedChannel(
          new HttpRequestDecoder(
              new HttpDecoderConfig()
                  .setMaxInitialLineLength(MOST_HEAD_BYTES)
                  .setMaxHeaderSize(MOST_HEAD_BYTES)));

  private ByteArrayOutputStream owed = new ByteArrayOutputStream(0);
  private ByteArrayOutputStream body = new ByteArrayOutputStream(0);
  private long unansweredBytes;
  private @Nullable HttpRequest request;
  private boolean done;

  HttpExchanges(
      Connection connection, RequestHandler handler, Arrivals arrivals, SourceContext context) {
    this.connection = connection;
    this.handler = handler;
    this.arrivals = arrivals;
    this.context = context;
    maxBytes = HttpSourceType.blobLimit(context.settings().get(HttpSourceType.MAX_REQUEST_SIZE));
    // On the heap, a connection that is dropped leaves nothing to free.
    decoder.config().setAllocator(new UnpooledByteBufAllocator(false, true));
  }

  @Override
  public void read(ByteBuffer chunk) {
    decoder.writeInbound(Unpooled.wrappedBuffer(chunk));
    for (HttpObject part = decoder.readInbound(); part != null; part = decoder.readInbound()) {
      try {
        if (!done) {
          take(part);
        }
      } catch (RequestException e) {
        refuseAndClose(e);
      } finally {
        ReferenceCountUtil.release(part);
      }
    }
  }

  /** A request that is cut short stores nothing. */
  @Override
  public void end() {
    done = true;
    body = new ByteArrayOutputStream(0);
  }

  @Override
  public int unfinishedBytes() {
    return body.size();
  }

  @Override
  public void shed() {
    refuseAndClose(
        new RequestException(
            HttpResponseStatus.SERVICE_UNAVAILABLE, "too many large requests at once; try again"));
  }

  /** A client that reads no responses gets to send no more. */
  @Override
  public boolean wantsInput() {
    return !done && owed.size() < OWED_BYTES_TO_PAUSE && connection.isWritable();
  }

  @Override
  public boolean isWorthAnswering() {
    return unansweredBytes >= BYTES_WORTH_ANSWERING;
  }

  @Override
  public boolean reply() {
    unansweredBytes = 0;
    if (owed.size() > 0) {
      connection.send(0, ByteBuffer.wrap(owed.toByteArray()));
      owed = new ByteArrayOutputStream(0);
    }
    return true;
  }

  @Override
  public boolean isDone() {
    return done;
  }

  private void take(HttpObject part) throws RequestException {
    if (part.decoderResult().isFailure()) {
      throw new RequestException(
          HttpResponseStatus.BAD_REQUEST, "this is not HTTP, or its URL or headers are over 8 KiB");
    }
    if (part instanceof HttpRequest head) {
      begin(head);
    }
    if (part instanceof HttpContent content) {
      requireAtMostLimit((long) body.size() + content.content().readableBytes());
      body.writeBytes(ByteBufUtil.getBytes(content.content()));
    }
    if (part instanceof LastHttpContent && request != null) {
      finish(request);
    }
  }

  private void begin(HttpRequest head) throws RequestException {
    request = head;
    if (!METHODS.contains(head.method())) {
      throw new RequestException(HttpResponseStatus.METHOD_NOT_ALLOWED, "send events with POST");
    }
    requireAtMostLimit(HttpUtil.getContentLength(head, 0L));
    if (HttpUtil.is100ContinueExpected(head)) {
      owed.writeBytes("HTTP/1.1 100 Continue\r\n\r\n".getBytes(US_ASCII));
    }
  }

  private void finish(HttpRequest whole) {
    byte[] bytes = body.toByteArray();
    unansweredBytes += bytes.length;
    body = new ByteArrayOutputStream(0);
    done = !HttpUtil.isKeepAlive(whole) || owed.size() >= OWED_BYTES_TO_CLOSE;
    try {
      if (!context.journal().hasRoom()) {
        throw new RequestException(
            HttpResponseStatus.SERVICE_UNAVAILABLE, "the journal is full; try again");
      }
      handler.handle(whole, bytes, arrivals);
      respond(HttpResponseStatus.OK, "");
    } catch (RequestException e) {
      refuse(e);
    }
    request = null;
  }

  private void requireAtMostLimit(long bytes) throws RequestException {
    if (bytes > maxBytes) {
      throw new RequestException(
          HttpResponseStatus.REQUEST_ENTITY_TOO_LARGE, "a request may hold " + maxBytes + " bytes");
    }
  }

  private void refuseAndClose(RequestException refusal) {
    end();
    refuse(refusal);
  }

  private void refuse(RequestException refusal) {
    context.health().add(Metric.REQUESTS_REFUSED, 1);
    respond(refusal.status(), refusal.getMessage() + "\n");
  }

  private void respond(HttpResponseStatus status, String text) {
    byte[] content = text.getBytes(UTF_8);
    String head =
        "HTTP/1.1 "
            + status
            + "\r\nContent-Length: "
            + content.length
            + (text.isEmpty() ? "" : "\r\nContent-Type: text/plain; charset=utf-8")
            + (status.equals(HttpResponseStatus.METHOD_NOT_ALLOWED) ? "\r\nAllow: GET, POST" : "")
            + (done ? "\r\nConnection: close" : "\r\nConnection: keep-alive")
            + "\r\n\r\n";
    owed.writeBytes(head.getBytes(US_ASCII));
    if (request == null || !request.method().equals(HttpMethod.HEAD)) {
      owed.writeBytes(content);
    }
  }
}
