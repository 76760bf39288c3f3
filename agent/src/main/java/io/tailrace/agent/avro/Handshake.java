package io.tailrace.agent.avro;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.apache.avro.io.BinaryEncoder;

/**
 * Avro RPC's handshake, for Flume's protocol. Flume ignores its metadata, and there two Tailrace
 * agents find each other.
 */
public final class Handshake {
  /** Flume hashes a text with its licence in it, so the hash cannot be derived from ours. */
  private static final byte[] PROTOCOL_HASH =
      HexFormat.of().parseHex("86aadae2c45474c0fe93ffd0f2350a65");

  private static final String PROTOCOL =
      """
      {"protocol": "AvroSourceProtocol", "namespace": "org.apache.flume.source.avro",
       "types": [
         {"type": "enum", "name": "Status", "symbols": ["OK", "FAILED", "UNKNOWN"]},
         {"type": "record", "name": "AvroFlumeEvent", "fields": [
           {"name": "headers", "type": {"type": "map", "values": "string"}},
           {"name": "body", "type": "bytes"}]}],
       "messages": {
         "append": {"request": [{"name": "event", "type": "AvroFlumeEvent"}], "response": "Status"},
         "appendBatch": {
           "request": [{"name": "events", "type": {"type": "array", "items": "AvroFlumeEvent"}}],
           "response": "Status"}}}
      """;

  /** Its value is the sender's newest hop version, and in the reply the one that both speak. */
  private static final String VERSION_KEY = "tailrace.hop";

  private static final String VERSION = "1";
  private static final String RECEIVER_KEY = "tailrace.receiver";
  private static final int MOST_METADATA_BYTES = 64 << 10;

  /** Whose protocol the server knew by its hash. */
  public enum Match {
    BOTH(0),
    CLIENT(1),
    NONE(2);

    private final int code;

    Match(int code) {
      this.code = code;
    }
  }

  /** What a client asked. With {@link Match#NONE}, its call is not to be run. */
  public record Request(Match match, boolean fromTailrace) {}

  private Handshake() {}

  /** A client's first call: the handshake, and a ping. */
  public static ByteBuffer greeting() throws IOException {
    return AvroOutput.encode(
        out -> {
          writeRequest(out);
          Call.writeStart(out, "");
        });
  }

  private static void writeRequest(BinaryEncoder out) throws IOException {
    out.writeFixed(PROTOCOL_HASH);
    out.writeIndex(0);
    out.writeFixed(PROTOCOL_HASH);
    writeMetadata(out, Map.of(VERSION_KEY, VERSION));
  }

  public static Request readRequest(AvroInput in) throws IOException {
    boolean clientKnown = isOurHash(in);
    if (isPresent(in)) {
      in.readBytes();
      clientKnown = true;
    }
    boolean serverKnown = isOurHash(in);
    Match match = !clientKnown ? Match.NONE : serverKnown ? Match.BOTH : Match.CLIENT;
    return new Request(match, readMetadata(in).containsKey(VERSION_KEY));
  }

  public static void writeReply(BinaryEncoder out, Request request, String receiver)
      throws IOException {
    out.writeEnum(request.match().code);
    if (request.match() == Match.BOTH) {
      out.writeIndex(0);
      out.writeIndex(0);
    } else {
      out.writeIndex(1);
      out.writeString(PROTOCOL);
      out.writeIndex(1);
      out.writeFixed(PROTOCOL_HASH);
    }
    writeMetadata(
        out,
        request.fromTailrace() ? Map.of(VERSION_KEY, VERSION, RECEIVER_KEY, receiver) : Map.of());
  }

  /** Answers a client's first frame, unread, with an error. */
  public static ByteBuffer refusal(String cause) throws IOException {
    return AvroOutput.encode(
        out -> {
          writeReply(out, new Request(Match.BOTH, false), "");
          new Reply.Refused(cause).write(out);
        });
  }

  /**
   * Reads the reply to a {@link #greeting}: the id of a Tailrace receiver, or empty for any other.
   */
  public static String readReply(AvroInput in) throws IOException {
    long match = in.readLong();
    if (match != Match.BOTH.code && match != Match.CLIENT.code) {
      throw new ProtocolException("it speaks Avro RPC, but not Flume's protocol");
    }
    if (isPresent(in)) {
      in.readBytes();
    }
    if (isPresent(in)) {
      in.readFixed(PROTOCOL_HASH.length);
    }
    String receiver = readMetadata(in).getOrDefault(RECEIVER_KEY, "");
    // The id becomes part of file names.
    if (!receiver.matches("([0-9a-f]{32})?")) {
      throw new ProtocolException("its receiver id is malformed");
    }
    // Not a sink's RefusedException: this says nothing of batches that were left in doubt earlier.
    if (!in.isAtEnd() && Reply.read(in) instanceof Reply.Refused refused) {
      throw new IOException(refused.cause());
    }
    return receiver;
  }

  private static boolean isOurHash(AvroInput in) throws IOException {
    return in.readFixed(PROTOCOL_HASH.length).equals(ByteBuffer.wrap(PROTOCOL_HASH));
  }

  /** Reads the branch of a union of null and something. */
  private static boolean isPresent(AvroInput in) throws IOException {
    long branch = in.readLong();
    if (branch != 0 && branch != 1) {
      throw new ProtocolException("its handshake is malformed");
    }
    return branch == 1;
  }

  private static Map<String, String> readMetadata(AvroInput in) throws IOException {
    Map<String, String> metadata = new HashMap<>();
    int start = in.position();
    if (isPresent(in)) {
      in.readEach(
          () -> {
            metadata.put(in.readString(), in.readString());
            if (in.position() - start > MOST_METADATA_BYTES) {
              throw new ProtocolException("its handshake is too large");
            }
          });
    }
    return metadata;
  }

  private static void writeMetadata(BinaryEncoder out, Map<String, String> metadata)
      throws IOException {
    if (metadata.isEmpty()) {
      out.writeIndex(0);
      return;
    }
    out.writeIndex(1);
    // Its values are bytes, which Avro encodes as it does strings.
    FlumeEvents.writeHeaders(out, metadata);
  }
}
