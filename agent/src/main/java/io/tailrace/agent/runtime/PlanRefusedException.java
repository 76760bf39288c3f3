package io.tailrace.agent.runtime;

/** A plan that this agent cannot run. The one before it keeps running. */
public final class PlanRefusedException extends Exception {
  private final String component;

  public PlanRefusedException(String component, String cause) {
    super(cause);
    this.component = component;
  }

  /** The component at fault, or empty. */
  public String component() {
    return component;
  }

  /** The cause, after its component if it has one. */
  public String describe() {
    return (component.isEmpty() ? "" : component + ": ") + getMessage();
  }
}
