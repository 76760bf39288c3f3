package io.tailrace.agent.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.LoggerFactory;

/**
 * Silences the agents' log and collects its errors: gaps and bugs. No simulated fault excuses
 * either.
 */
final class ErrorLog extends AppenderBase<ILoggingEvent> implements AutoCloseable {
  private static final ThreadLocal<List<String>> ERRORS = ThreadLocal.withInitial(ArrayList::new);

  private final Logger logger = (Logger) LoggerFactory.getLogger("io.tailrace");
  private final Level level = logger.getLevel();

  ErrorLog() {
    start();
    logger.addAppender(this);
    logger.setAdditive(false);
    logger.setLevel(Level.ERROR);
  }

  static void startWatching() {
    ERRORS.get().clear();
  }

  /** This thread's errors since {@link #startWatching}. */
  static List<String> errors() {
    return ERRORS.get();
  }

  @Override
  protected void append(ILoggingEvent event) {
    ERRORS
        .get()
        .add(event.getFormattedMessage() + ThrowableProxyUtil.asString(event.getThrowableProxy()));
  }

  @Override
  public void close() {
    logger.setLevel(level);
    logger.setAdditive(true);
    logger.detachAppender(this);
  }
}
