package io.tailrace.agent.sink.http;

import static java.net.HttpURLConnection.HTTP_BAD_REQUEST;

import com.google.common.primitives.Ints;
import io.tailrace.agent.batch.Events;
import io.tailrace.agent.sink.SinkContext;
import io.tailrace.topology.component.HttpSinkType;
import io.tailrace.topology.setting.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.ProtocolException;
import java.net.URL;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Posts the rest of a batch on a thread of its own, so that no event waits for the channel's turn.
 * It stops at the first that is not delivered.
 */
final class Posts {
  /** What came of one event. */
  sealed interface Answer {}

  record Status(int code) implements Answer {}

  record Empty() implements Answer {}

  record Failure(Exception cause) implements Answer {}

  private final URL endpoint;
  private final int connectMillis;
  private final int readMillis;
  private final String contentType;
  private final String accept;
  private final IntPredicate isDelivered;
  private final SinkContext context;
  private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
  private @Nullable Thread thread;
  private volatile @Nullable HttpURLConnection unanswered;

  Posts(SinkContext context, IntPredicate isDelivered) throws IOException {
    Settings settings = context.settings();
    endpoint = settings.get(HttpSinkType.ENDPOINT).toURL();
    connectMillis = millis(settings.get(HttpSinkType.CONNECT_TIMEOUT));
    readMillis = millis(settings.get(HttpSinkType.REQUEST_TIMEOUT));
    contentType = settings.get(HttpSinkType.CONTENT_TYPE);
    accept = settings.get(HttpSinkType.ACCEPT);
    this.isDelivered = isDelivered;
    this.context = context;
  }

  /** The events must stay open until their last answer has been taken. */
  void start(Events events, int from) {
    int count = events.count();
    thread = new Thread(() -> post(events, from, count), "http posts");
    thread.setDaemon(true);
    thread.start();
  }

  /** In the order of the events. */
  @Nullable Answer nextAnswer() {
    return answers.poll();
  }

  void cancel() {
    if (thread != null) {
      thread.interrupt();
    }
    // A write has no time-out.
    HttpURLConnection request = unanswered;
    if (request != null) {
      request.disconnect();
    }
  }

  private void post(Events events, int from, int to) {
    try {
      for (int event = from; event < to && !isCancelled(); event++) {
        Answer answer = events.length(event) == 0 ? new Empty() : send(events, event);
        answers.add(answer);
        if (answer instanceof Status status && !isDelivered.test(status.code())) {
          break;
        }
      }
    } catch (IOException | RuntimeException e) {
      answers.add(new Failure(e));
    }
    context.wake().run();
  }

  /** Java's newer client takes over twice as long for each request. */
  private Status send(Events events, int event) throws IOException {
    HttpURLConnection request = (HttpURLConnection) endpoint.openConnection();
    request.setConnectTimeout(connectMillis);
    request.setReadTimeout(readMillis);
    request.setInstanceFollowRedirects(false);
    request.setRequestProperty("Content-Type", contentType);
    request.setRequestProperty("Accept", accept);
    request.setDoOutput(true);
    int status;
    unanswered = request;
    try {
      request.getOutputStream().write(events.bytes(), events.offset(event), events.length(event));
      status = request.getResponseCode();
    } finally {
      unanswered = null;
    }
    if (status < 0) {
      request.disconnect();
      throw new ProtocolException("its answer is not HTTP");
    }
    // A connection is used again only once its response has been read.
    try (InputStream body =
        status < HTTP_BAD_REQUEST ? request.getInputStream() : request.getErrorStream()) {
      while (body != null && !isCancelled() && body.read() >= 0) {
        body.readNBytes(body.available());
      }
    }
    return new Status(status);
  }

  private static boolean isCancelled() {
    return Thread.currentThread().isInterrupted();
  }

  static int millis(Duration time) {
    return Ints.saturatedCast(time.toMillis());
  }
}
