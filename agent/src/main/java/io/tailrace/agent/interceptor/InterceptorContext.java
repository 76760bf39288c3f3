package io.tailrace.agent.interceptor;

import io.tailrace.agent.health.Health;
import io.tailrace.topology.setting.Settings;

/**
 * What an interceptor is given.
 *
 * @param name how messages name it
 * @param sourceType the type of its source
 */
public record InterceptorContext(
    String name, Settings settings, String sourceType, Health health, String hostName) {

  public InterceptorContext with(Settings other) {
    return new InterceptorContext(name, other, sourceType, health, hostName);
  }
}
