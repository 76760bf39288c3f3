package io.tailrace.agent.sink;

import io.tailrace.agent.batch.Batch;

/**
 * A batch on its way to a sink.
 *
 * @param stream with {@code position}, names these events for good, so that a receiver can tell a
 *     repeat
 * @param position rises within a stream
 */
public record Delivery(Batch batch, String stream, long position) {}
