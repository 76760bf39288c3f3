package io.tailrace.agent.source.taildir.text;

/** What to go on waiting for at the end of a file. It wanes as the file stays quiet. */
public enum Patience {
  /** Further lines of a joined event, and all below. */
  FOR_EVENT,
  /** The rest of a line that has no line feed, and all below. */
  FOR_LINE,
  /** The rest of a character. */
  FOR_CHARACTER,
  /** Nothing: no more will be written. */
  NONE
}
