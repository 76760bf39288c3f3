package io.tailrace.agent.channel;

import io.tailrace.agent.sink.Delivery;
import java.util.function.IntConsumer;

/**
 * A delivery, and whom to tell of its progress.
 *
 * @param receipt takes how many of its events are safe so far
 */
record Parcel(Delivery delivery, IntConsumer receipt) {}
