package io.tailrace.controller;

import static io.tailrace.topology.text.Printable.quoted;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tailrace.console.Words;
import io.tailrace.topology.text.Suggestions;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The ways in which the controller turns a request down. */
public final class Refusals {
  private static final int MOST_MISTAKES = 20;
  private static final int MOST_REASON_CHARACTERS = 200;

  private Refusals() {}

  public static StatusRuntimeException notFound(String kind, String name) {
    return notFound(kind, name, List.of());
  }

  public static StatusRuntimeException notFound(
      String kind, String name, Collection<String> known) {
    return notFound(
        "there is no %s named %s%s".formatted(kind, quoted(name), Suggestions.hint(name, known)));
  }

  public static StatusRuntimeException notFound(String why) {
    return Status.NOT_FOUND.withDescription(why).asRuntimeException();
  }

  public static StatusRuntimeException invalid(String why) {
    return Status.INVALID_ARGUMENT.withDescription(why).asRuntimeException();
  }

  /** Kept short, since a status travels in headers, which are limited. */
  public static StatusRuntimeException invalid(String heading, List<String> mistakes) {
    return invalid(Words.listed(heading, mistakes, MOST_MISTAKES));
  }

  public static void require(boolean condition, String otherwise) {
    if (!condition) {
      throw invalid(otherwise);
    }
  }

  public static void requireNo(Optional<String> mistake) {
    if (mistake.isPresent()) {
      throw invalid(mistake.get());
    }
  }

  /** For an operator's word, such as "a mute", that others will read later. */
  public static void requireReason(String what, String reason) {
    require(
        !reason.isBlank() && reason.length() <= MOST_REASON_CHARACTERS,
        what + " needs a reason, of up to " + MOST_REASON_CHARACTERS + " characters");
  }

  /** A request names a source or sink, and not which of these topologies it means. */
  public static StatusRuntimeException ambiguous(String component, List<String> topologies) {
    return invalid(
        "several topologies have %s; add --topology %s"
            .formatted(quoted(component), String.join(" or ", topologies)));
  }

  public static StatusRuntimeException denied(String why) {
    return Status.PERMISSION_DENIED.withDescription(why).asRuntimeException();
  }

  public static StatusRuntimeException overLimit(String why) {
    return Status.RESOURCE_EXHAUSTED.withDescription(why).asRuntimeException();
  }

  /** The cluster has as many of a kind as it may. */
  public static StatusRuntimeException full(int most, String kind, String remedy) {
    return overLimit("the cluster has its limit of " + Words.count(most, kind) + "; " + remedy);
  }

  /** The request is well formed, and the cluster is not in a state for it. */
  public static StatusRuntimeException notNow(String why) {
    return Status.FAILED_PRECONDITION.withDescription(why).asRuntimeException();
  }

  public static StatusRuntimeException deleted(String topology) {
    return notNow(topology + " is deleted; 'ctl history' lists its revisions");
  }

  /** Worth repeating in a moment. */
  public static StatusRuntimeException busy(String why) {
    return Status.ABORTED.withDescription(why).asRuntimeException();
  }
}
