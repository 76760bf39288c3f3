package io.tailrace.agent.fuzz;

import java.io.IOException;
import java.util.List;

/** A parser, with what must hold for any input. */
public interface FuzzTarget {
  /** Valid inputs to start from. */
  List<byte[]> seeds() throws IOException;

  /**
   * Returns whether the parser accepted the input. Whatever it throws is a finding: a refusal must
   * be the parser's own checked exception, which this catches.
   */
  boolean accepts(byte[] input) throws IOException;
}
