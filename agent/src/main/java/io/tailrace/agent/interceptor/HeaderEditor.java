package io.tailrace.agent.interceptor;

import io.tailrace.agent.batch.Headers;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Edits headers by a rule that looks at nothing but them and the time, and so need not be asked
 * twice.
 */
final class HeaderEditor implements Interceptor {
  private final Consumer<Event> edit;
  private final Runnable onBatch;
  private @Nullable Headers before;
  private Map<String, String> after = Map.of();
  private long readMillis;

  HeaderEditor(Consumer<Event> edit, Runnable onBatch) {
    this.edit = edit;
    this.onBatch = onBatch;
  }

  static HeaderEditor setting(String header, boolean keepExisting, Function<Event, String> value) {
    return new HeaderEditor(
        event -> {
          if (!keepExisting || !event.headers().containsKey(header)) {
            event.setHeader(header, value.apply(event));
          }
        },
        () -> {});
  }

  @Override
  public void startBatch() {
    onBatch.run();
  }

  @Override
  public void intercept(Event event, Consumer<Event> next) {
    Headers headers = Headers.copyOf(event.headers());
    if (event.readMillis() != readMillis || before == null || !headers.isSameAs(before)) {
      edit.accept(event);
      before = headers;
      readMillis = event.readMillis();
      after = event.headers();
    }
    event.setHeaders(after);
    next.accept(event);
  }

  @Override
  public boolean needsEachEvent() {
    return false;
  }
}
