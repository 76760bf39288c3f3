package io.tailrace.cluster;

import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Parser;
import io.tailrace.proto.cluster.Versioned;

/** The version of the znodes and of the control plane's files. */
public final class Formats {
  public static final int VERSION = 1;

  private Formats() {}

  /** Parses a stored message, unless it is damaged or from a newer version. */
  public static <T> T parse(String where, byte[] data, Parser<T> parser) throws FormatException {
    try {
      check(where, Versioned.parseFrom(data).getFormatVersion());
      return parser.parseFrom(data);
    } catch (InvalidProtocolBufferException e) {
      throw foreign(where);
    }
  }

  static void check(String where, int version) throws FormatException {
    if (version > VERSION) {
      throw new FormatException(
          "%s has format %d, and this Tailrace reads up to %d; upgrade it"
              .formatted(where, version, VERSION));
    } else if (version < 1) {
      throw foreign(where);
    }
  }

  private static FormatException foreign(String where) {
    return new FormatException(where + " is damaged, or was not written by Tailrace");
  }
}
