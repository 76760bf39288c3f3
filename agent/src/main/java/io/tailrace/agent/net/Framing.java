package io.tailrace.agent.net;

/** How a connection's bytes are cut into frames. */
public enum Framing {
  /** As by Avro's Netty transport; see {@link FrameAssembler}. */
  AVRO,
  /** Not at all: a frame is whatever bytes have arrived. */
  NONE
}
