package io.tailrace.agent.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import io.tailrace.agent.testing.AvroPeer;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class FrameAssemblerTest {
  private static final int LIMIT = 1_000;

  private final FrameAssembler assembler = new FrameAssembler(LIMIT);

  @Property(seed = "1", tries = 300)
  void framesAreTheSameHoweverTheirPartsAndBytesAreCut(
      @ForAll("frames") List<List<String>> frames, @ForAll Random random) throws IOException {
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    List<String> expected = new ArrayList<>();
    for (List<String> parts : frames) {
      int serial = random.nextInt();
      stream.write(AvroPeer.frame(serial, parts.toArray(String[]::new)));
      expected.add(serial + " " + String.join("", parts));
    }

    List<String> found = new ArrayList<>();
    for (ByteBuffer bytes = ByteBuffer.wrap(stream.toByteArray()); bytes.hasRemaining(); ) {
      bytes.limit(Math.min(bytes.capacity(), bytes.position() + 1 + random.nextInt(40)));
      Frame frame = assembler.next(bytes);
      if (frame != null) {
        found.add(
            frame.serial()
                + " "
                + HexFormat.of().formatHex(ByteString.copyFrom(frame.payload()).toByteArray()));
      }
      bytes.limit(bytes.capacity());
    }

    assertThat(found).isEqualTo(expected);
    assertThat(assembler.isInMidFrame()).isFalse();
    assertThat(assembler.heldBytes()).isZero();
  }

  @Example
  void theLimitIsOnAllPartsTogether() throws IOException {
    String half = "00".repeat(LIMIT / 2);
    assertThat(assembler.next(ByteBuffer.wrap(AvroPeer.frame(1, half, half)))).isNotNull();

    assertThatThrownBy(() -> assembler.next(ByteBuffer.wrap(AvroPeer.frame(2, half, half, "00"))))
        .isInstanceOf(ProtocolException.class)
        .hasMessageContaining("limit of 1000 bytes");
  }

  @Provide
  Arbitrary<List<List<String>>> frames() {
    Arbitrary<String> part =
        Arbitraries.bytes().array(byte[].class).ofMaxSize(50).map(HexFormat.of()::formatHex);
    return part.list().ofMinSize(1).ofMaxSize(6).list().ofMaxSize(5);
  }
}
