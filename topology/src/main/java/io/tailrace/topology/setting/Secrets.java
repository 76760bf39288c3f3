package io.tailrace.topology.setting;

import java.util.regex.Pattern;

/** Recognises secrets, which must stay out of topologies: those are stored in ZooKeeper. */
public final class Secrets {
  public static final String ADVICE =
      "secrets belong in a credential file on the host, which the component names with 'credential'";

  /** Stands where a secret was. */
  public static final String WITHHELD = "SECRET-LEFT-OUT";

  public static final String IN_URL = "a URL holds a password; " + ADVICE;

  /** A password may hold a slash, so a port and then a path with an @ is ruled out first. */
  private static final Pattern URL_WITH_PASSWORD =
      Pattern.compile(
          "\\w://[\\w.%~+@-]{0,256}+:(?!(\\d++|\\$\\{[\\w:.-]++})[/?,])[^\\s@]{1,1024}+@");

  private static final Pattern SECRET_KEY =
      Pattern.compile(
          "(?i)(passwd|secret|token|credential|(access|secret|private|encryption)[._-]?key)$"
              + "|password(?![.-]file)|\\.(account\\.key|client\\.secret|sas\\.fixed)\\.");

  private static final Pattern SECRET_NAME =
      Pattern.compile("(?i)(jaas\\.config|keystore\\.key|authorization|api[._-]?key|_pass|_pwd)$");

  private static final Pattern URL = Pattern.compile("\\s*+[\\w+.-]++://");
  private static final Pattern QUERY_PART = Pattern.compile("([?&;])([^=?&;#]++)=[^&;#]++");

  private Secrets() {}

  public static boolean hasSecretInQuery(String text) {
    return !withoutSecretsInQuery(text).equals(text);
  }

  /** If the text is a URL, withholds the values that its query has under secret names. */
  public static String withoutSecretsInQuery(String text) {
    if (!URL.matcher(text).lookingAt()) {
      return text;
    }
    return QUERY_PART
        .matcher(text)
        .replaceAll(part -> isSecretName(part.group(2)) ? "$1$2=" + WITHHELD : "$0");
  }

  public static boolean hasUrlWithPassword(String text) {
    return URL_WITH_PASSWORD.matcher(text).find();
  }

  /** Whether a setting, a Flume key or a variable of this name may hold a secret. */
  public static boolean isSecretName(String name) {
    return isSecretKey(name) || SECRET_NAME.matcher(name).find();
  }

  /** Whether the value of this key of a Hadoop or Kafka client is a secret. */
  public static boolean isSecretKey(String key) {
    return SECRET_KEY.matcher(key).find();
  }
}
