package io.tailrace.agent.source.taildir.text;

import java.util.Map;

/**
 * The bytes {@code [from, to)} of a buffer, read from a log.
 *
 * @param origin the offset in the log of the buffer's index 0
 * @param midLine whether the start of the first line has been stored already
 */
@SuppressWarnings("ArrayRecordComponent") // A view of the reader's buffer, never compared or kept.
public record Chunk(
    byte[] bytes,
    int from,
    int to,
    long origin,
    Encoding encoding,
    boolean midLine,
    Patience patience,
    long timeMillis,
    Map<String, String> headers) {}
