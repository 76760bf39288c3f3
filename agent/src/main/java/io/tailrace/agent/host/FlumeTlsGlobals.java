package io.tailrace.agent.host;

import java.util.Locale;
import java.util.Optional;

/**
 * What Flume gives to every component that uses TLS and lacks a setting: a system property, or else
 * a variable. A blank value counts as none, except as a password.
 */
public final class FlumeTlsGlobals {
  /** Where keys, or trusted certificates, are kept. */
  public enum GlobalStore {
    KEYS("keyStore"),
    TRUST("trustStore");

    private final String word;

    GlobalStore(String word) {
      this.word = word;
    }

    public Optional<String> file() {
      return find("javax.net.ssl." + word, word + "_PATH");
    }

    public Optional<String> password() {
      return lookUp("javax.net.ssl." + word + "Password", word + "_PASSWORD");
    }

    public Optional<String> type() {
      return find("javax.net.ssl." + word + "Type", word + "_TYPE");
    }
  }

  private FlumeTlsGlobals() {}

  /**
   * The protocols or cipher suites that are to be included or excluded.
   *
   * @param how {@code include} or {@code exclude}
   */
  public static Optional<String> choice(String how, String what) {
    return find("flume.ssl." + how + "." + what, how + "_" + what);
  }

  private static Optional<String> find(String property, String variable) {
    return lookUp(property, variable).filter(value -> !value.isBlank());
  }

  private static Optional<String> lookUp(String property, String variable) {
    String fallback = System.getenv("FLUME_SSL_" + variable.toUpperCase(Locale.ROOT));
    return Optional.ofNullable(System.getProperty(property, fallback));
  }
}
