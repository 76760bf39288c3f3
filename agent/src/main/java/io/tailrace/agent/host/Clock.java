package io.tailrace.agent.host;

/** Time, behind an interface so that tests can move it by hand. */
public interface Clock {
  Clock SYSTEM =
      new Clock() {
        @Override
        public long epochMillis() {
          return System.currentTimeMillis();
        }

        @Override
        public long tickMillis() {
          return System.nanoTime() / 1_000_000;
        }
      };

  /** The wall clock, for event times and names. It can jump. */
  long epochMillis();

  /** A clock that never jumps, for timeouts. Only differences mean anything. */
  long tickMillis();
}
