package io.tailrace.agent.sink.avro;

import io.tailrace.agent.sink.Delivery;
import java.io.IOException;

/** How batches travel once the handshake has shown who is at the other end. */
interface Hop {
  boolean hasRoom();

  void write(Delivery delivery) throws IOException;

  void forget(String stream) throws IOException;
}
