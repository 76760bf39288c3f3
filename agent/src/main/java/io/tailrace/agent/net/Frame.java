package io.tailrace.agent.net;

import java.nio.ByteBuffer;

/**
 * A received message.
 *
 * @param serial pairs a reply with its call
 * @param payload a heap buffer that now belongs to the receiver
 */
public record Frame(int serial, ByteBuffer payload) {}
