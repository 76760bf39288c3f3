package io.tailrace.cluster;

import com.google.common.net.InetAddresses;
import java.net.InetAddress;
import java.util.Optional;
import java.util.regex.Pattern;

/** The addresses that the parts of a cluster listen on and advertise. */
public final class Hosts {
  private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,252}");

  private Hosts() {}

  public static InetAddress loopback() {
    return InetAddresses.forString(Defaults.LOOPBACK);
  }

  /** Why other agents could not dial this host, if it is plain from its spelling. */
  public static Optional<String> mistakeIn(String host) {
    if (InetAddresses.isInetAddress(host)) {
      return InetAddresses.forString(host).isAnyLocalAddress()
          ? Optional.of("'" + host + "' is no address for other agents to dial; name this host")
          : Optional.empty();
    }
    return NAME.matcher(host).matches()
        ? Optional.empty()
        : Optional.of("'" + host + "' is not a host name or an IP address; leave out any port");
  }
}
