package io.tailrace.agent.sink.avro;

import io.tailrace.agent.avro.AvroInput;
import io.tailrace.agent.avro.AvroOutput;
import io.tailrace.agent.avro.Call;
import io.tailrace.agent.avro.Reply;
import io.tailrace.agent.sink.Delivery;
import io.tailrace.agent.sink.Ledger;
import io.tailrace.agent.sink.RefusedException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;

/** To another Tailrace agent: whole batches as they are, pipelined, each with its position. */
final class TailraceHop implements Hop {
  private static final long WINDOW_BYTES = 8L << 20;
  private static final int WINDOW_CALLS = 256;

  private final Calls calls;
  private final Ledger ledger;

  TailraceHop(Calls calls, Ledger ledger) {
    this.calls = calls;
    this.ledger = ledger;
  }

  @Override
  public boolean hasRoom() {
    return calls.bytes() < WINDOW_BYTES && calls.count() < WINDOW_CALLS;
  }

  @Override
  public void write(Delivery delivery) throws IOException {
    int events = delivery.batch().events();
    calls.send(
        reply -> {
          requireOk(reply);
          ledger.acknowledge(events);
        },
        Call.encodeAppend(delivery));
  }

  @Override
  public void forget(String stream) throws IOException {
    calls.send(
        TailraceHop::requireOk,
        AvroOutput.encode(
            out -> {
              Call.writeStart(out, Call.FORGET);
              out.writeString(stream);
            }));
  }

  private static void requireOk(ByteBuffer bytes) throws IOException {
    Reply reply = Reply.read(new AvroInput(bytes));
    if (reply instanceof Reply.Refused refused) {
      throw new RefusedException(refused.cause());
    }
    if (!(reply instanceof Reply.Ok)) {
      throw new ProtocolException("its reply is not understood");
    }
  }
}
