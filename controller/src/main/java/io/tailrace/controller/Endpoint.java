package io.tailrace.controller;

import io.tailrace.cluster.ConnectionLimiter;
import io.tailrace.cluster.Defaults;
import io.tailrace.cluster.Hosts;
import java.net.InetAddress;
import java.net.InetSocketAddress;

/**
 * Where a controller and its embedded ZooKeeper listen.
 *
 * @param advertised the host that agents and ctl are told to dial
 */
public record Endpoint(InetAddress address, String advertised, ConnectionLimiter.Limits limits) {
  public static final Endpoint LOOPBACK =
      new Endpoint(Hosts.loopback(), Defaults.LOOPBACK, ConnectionLimiter.Limits.DEFAULT);

  /** The host that this machine itself dials. */
  String local() {
    return address.isAnyLocalAddress() ? Defaults.LOOPBACK : address.getHostAddress();
  }

  InetSocketAddress at(int port) {
    return new InetSocketAddress(address, port);
  }
}
