package io.tailrace.agent.channel;

/**
 * A place in a journal.
 *
 * @param position where the next record starts
 * @param skip how many of that record's events lie behind the cursor
 * @param event how many events the journal had before that record
 * @param epoch of the last record with events behind the cursor
 */
record Cursor(long position, int skip, long event, String epoch) {
  long eventsBehind() {
    return event + skip;
  }

  Cursor movedTo(long position, long event) {
    return new Cursor(position, 0, event, epoch);
  }

  Cursor skipping(int events) {
    return new Cursor(position, skip + events, event, epoch);
  }
}
