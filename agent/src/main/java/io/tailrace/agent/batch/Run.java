package io.tailrace.agent.batch;

import java.util.Map;

/**
 * Consecutive events of a batch that share their time and headers.
 *
 * @param endEvent the index after the last event
 * @param timeMillis when the events were first read; a {@code timestamp} header overrides it
 */
public record Run(int firstEvent, int endEvent, long timeMillis, Map<String, String> headers) {}
