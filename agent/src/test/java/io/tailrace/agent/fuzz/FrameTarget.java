package io.tailrace.agent.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.tailrace.agent.net.Frame;
import io.tailrace.agent.net.FrameAssembler;
import io.tailrace.agent.testing.AvroPeer;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Wire frames: the outcome does not depend on how the bytes arrive, and memory follows them. */
final class FrameTarget implements FuzzTarget {
  private static final int LIMIT = 64 << 20;
  private static final String REFUSED = "refused";

  @Override
  public List<byte[]> seeds() {
    return List.of(AvroPeer.frame(1, "00"), AvroPeer.frame(-1, "", "0102", "", "ff".repeat(40)));
  }

  @Override
  public boolean accepts(byte[] input) {
    List<Object> atOnce = assemble(input, Math.max(1, input.length));
    assertThat(assemble(input, 3)).isEqualTo(atOnce);
    return !atOnce.isEmpty() && !atOnce.contains(REFUSED);
  }

  private static List<Object> assemble(byte[] input, int step) {
    FrameAssembler assembler = new FrameAssembler(LIMIT);
    List<Object> outcome = new ArrayList<>();
    try {
      for (int start = 0; start < input.length; start += step) {
        ByteBuffer bytes = ByteBuffer.wrap(input, start, Math.min(step, input.length - start));
        for (Frame frame = assembler.next(bytes); frame != null; frame = assembler.next(bytes)) {
          outcome.add(frame);
        }
      }
    } catch (ProtocolException e) {
      outcome.add(REFUSED);
    }
    assertThat(assembler.heldBytes()).isLessThanOrEqualTo(4 * input.length);
    return outcome;
  }
}
