package io.tailrace.topology.plan;

import com.google.common.hash.Hashing;
import com.google.protobuf.CodedOutputStream;
import io.tailrace.proto.plan.ChannelPlan;
import io.tailrace.proto.plan.Component;
import io.tailrace.proto.plan.Plan;
import io.tailrace.proto.plan.PlanOrBuilder;
import io.tailrace.proto.plan.SourcePlan;
import io.tailrace.topology.model.Listening;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.stream.Stream;

/** The parts of plans, and their stored form. */
public final class Plans {
  public static final int FORMAT_VERSION = 1;

  private Plans() {}

  public static Stream<Component> sources(PlanOrBuilder plan) {
    return plan.getSourcesList().stream().map(SourcePlan::getSource);
  }

  /** Redirects too. */
  public static Stream<ChannelPlan> channels(Plan plan) {
    return Stream.concat(plan.getChannelsList().stream(), plan.getRedirectsList().stream());
  }

  public static Stream<Component> sinks(Plan plan) {
    return channels(plan).flatMap(channel -> channel.getSinksList().stream());
  }

  /** One of the plan's sources beside which this one cannot listen. */
  public static Optional<Component> clash(PlanOrBuilder plan, Component source) {
    return sources(plan).filter(other -> Listening.clash(source, other).isPresent()).findFirst();
  }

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
    return Hashing.sha256().hashBytes(bytes(plan)).toString();
  }
}
