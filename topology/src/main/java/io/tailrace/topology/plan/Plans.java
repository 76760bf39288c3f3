package io.tailrace.topology.plan;

import com.google.protobuf.CodedOutputStream;
import io.tailrace.proto.plan.Plan;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The stored form of plans. */
public final class Plans {
  public static final int FORMAT_VERSION = 1;

  private Plans() {}

  /** The serialized plan; equal plans give equal bytes. */
  public static byte[] bytes(Plan plan) {
    byte[] bytes = new byte[plan.getSerializedSize()];
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    out.useDeterministicSerialization();
    try {
      plan.writeTo(out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes;
  }

  /** The SHA-256 of {@link #bytes}, in hex. */
  public static String hash(Plan plan) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(bytes(plan)));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
