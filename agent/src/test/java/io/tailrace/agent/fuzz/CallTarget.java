package io.tailrace.agent.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.avro.AvroInput;
import io.tailrace.agent.avro.Call;
import io.tailrace.agent.avro.FlumeEvents;
import io.tailrace.agent.avro.Handshake;
import io.tailrace.agent.avro.Reply;
import io.tailrace.agent.batch.Batch;
import io.tailrace.agent.batch.Events;
import io.tailrace.agent.testing.AvroPeer;
import io.tailrace.agent.testing.Lines;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;

/** What a frame holds: handshakes, calls and replies. The first byte says which. */
final class CallTarget implements FuzzTarget {
  private final FlumeEvents flumeEvents = new FlumeEvents();
  private final Events events = new Events();

  @Override
  public List<byte[]> seeds() throws IOException {
    String text = "02" + AvroPeer.string("{}");
    String header = "02" + AvroPeer.string("k") + AvroPeer.string("v") + "00";
    return Stream.of(
            "00" + AvroPeer.HANDSHAKE,
            "00" + AvroPeer.HASH + text + AvroPeer.HASH + "02" + header,
            "01" + AvroPeer.appendBatch(List.of("one", "two\n")),
            "01" + "00" + AvroPeer.string("append") + header + AvroPeer.string("body"),
            "01" + "00" + AvroPeer.string(Call.FORGET) + AvroPeer.string("stream"),
            "01" + AvroPeer.tailraceAppend("stream", 7, Lines.batch(List.of("line"))),
            "02" + AvroPeer.BOTH,
            "02" + "02" + text + "02" + AvroPeer.HASH + "02" + header,
            "03" + AvroPeer.OK,
            "03" + "000100" + AvroPeer.string("cause"))
        .map(HexFormat.of()::parseHex)
        .toList();
  }

  @Override
  public boolean accepts(byte[] input) throws IOException {
    if (input.length == 0) {
      return false;
    }
    AvroInput in = new AvroInput(ByteBuffer.wrap(input, 1, input.length - 1));
    Object message;
    try {
      message =
          switch (input[0] & 3) {
            case 0 -> Handshake.readRequest(in);
            case 1 -> Call.read(in, flumeEvents, 0);
            case 2 -> Handshake.readReply(in);
            default -> Reply.read(in);
          };
    } catch (IOException refused) {
      assertThat(refused.getMessage()).isNotBlank();
      return false;
    }
    assertThat(in.position()).isBetween(1, input.length - 1);
    if (message instanceof Call.FlumeAppend append) {
      for (Batch batch : append.batches()) {
        assertThat(events.open(batch).count()).isEqualTo(batch.events());
      }
    }
    return true;
  }
}
