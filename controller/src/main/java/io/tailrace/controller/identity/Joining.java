package io.tailrace.controller.identity;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.tailrace.cluster.identity.JoinToken;
import io.tailrace.cluster.identity.Keys;
import io.tailrace.cluster.identity.Member;
import io.tailrace.cluster.identity.Role;
import io.tailrace.console.Words;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.fleet.Fleet;
import io.tailrace.controller.store.ClusterStore;
import io.tailrace.proto.cluster.Assignment;
import io.tailrace.proto.identity.Enrolment;
import io.tailrace.proto.identity.Grant;
import io.tailrace.proto.identity.JoinRequest;
import io.tailrace.proto.identity.Token;
import io.tailrace.topology.model.Labels;
import java.io.IOException;
import java.net.InetAddress;
import java.security.GeneralSecurityException;
import java.security.PublicKey;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether a host may join, and as what. */
final class Joining {
  private static final Logger LOG = LoggerFactory.getLogger(Joining.class);
  private static final int MOST_WRONG_TOKENS = 20;
  private static final int MOST_ADDRESSES = 10_000;

  /** A certificate holds them, and must fit in a TLS handshake. */
  private static final int MOST_LABEL_BYTES = 16 << 10;

  private final Cache<InetAddress, AtomicInteger> wrongTokens =
      CacheBuilder.newBuilder()
          .maximumSize(MOST_ADDRESSES)
          .expireAfterWrite(Duration.ofMinutes(1))
          .build();

  /** Turns away, before they reach the leader's thread, those who do not have a token and a key. */
  void screen(JoinRequest request, InetAddress from, Registry registry) {
    AtomicInteger wrong = wrongTokens.getIfPresent(from);
    if (wrong != null && wrong.get() >= MOST_WRONG_TOKENS) {
      throw Refusals.overLimit("too many wrong tokens from this address; try again in a minute");
    }
    try {
      tokenOf(request, registry);
    } catch (StatusRuntimeException e) {
      if (wrong == null) {
        LOG.warn("Refused an unknown token from {}", from.getHostAddress());
      }
      wrongTokens.asMap().computeIfAbsent(from, unused -> new AtomicInteger()).incrementAndGet();
      throw e;
    }
    Tokens.requireName(request.getName());
    byte[] challenge = JoinToken.findIn(request.getToken()).orElseThrow().challenge();
    if (!Keys.isSigned(
        keyIn(request.getPublicKey()), challenge, request.getProof().toByteArray())) {
      throw Refusals.denied("the request is not signed with the key that it sends");
    }
  }

  /** Stores the enrolment, which a repeated request finds again. For the leader's thread. */
  static Enrolment enrol(JoinRequest request, Registry registry, ClusterStore store)
      throws IOException {
    Token token = tokenOf(request, registry);
    String name = request.getName();
    Optional<Enrolment> holder = registry.agent(name);
    Optional<Enrolment> own = holder.filter(it -> it.getPublicKey().equals(request.getPublicKey()));
    if (token.getExpiresMillis() <= System.currentTimeMillis()) {
      throw Refusals.denied(
          "the token expired at %s; make another with 'ctl token create'"
              .formatted(Words.time(token.getExpiresMillis())));
    } else if (own.isPresent() && own.get().getTokenId().equals(token.getId())) {
      return own.get();
    }
    checkAllowed(request, token);
    Map<String, String> labels = labels(request, token);
    if (own.isEmpty()) {
      checkNameIsFree(request, token, registry);
      holder.ifPresent(it -> checkMayReplace(token, it, store.assignment(name)));
    }

    // Later than the holder's, whatever the clocks of two controllers say.
    long enrolled =
        Math.max(
            System.currentTimeMillis(),
            holder.map(it -> it.getGrant().getEnrolledMillis() + 1).orElse(0L));
    Enrolment fresh =
        Registry.enrolmentOf(Member.create(Role.AGENT, name), request.getPublicKey())
            .setGrant(Grant.newBuilder().setEnrolledMillis(enrolled).putAllLabels(labels))
            .build();
    Refusals.require(
        fresh.getGrant().getSerializedSize() <= MOST_LABEL_BYTES,
        "the labels take over " + Words.bytes(MOST_LABEL_BYTES));
    Enrolment enrolment = own.orElse(fresh).toBuilder().setTokenId(token.getId()).build();
    Token used = token.toBuilder().setUsed(token.getUsed() + 1).build();
    registry.put(enrolment, Map.of(registry.tokens().path(used), used));
    registry.tokens().remember(used);
    LOG.info("Agent {} joined, with token {}", name, token.getId());
    return enrolment;
  }

  static PublicKey keyIn(ByteString encoded) {
    try {
      return Keys.publicKey(encoded.toByteArray());
    } catch (GeneralSecurityException e) {
      throw Refusals.invalid("that is no EC public key");
    }
  }

  private static Token tokenOf(JoinRequest request, Registry registry) {
    return JoinToken.findIn(request.getToken())
        .flatMap(registry.tokens()::find)
        .orElseThrow(() -> Refusals.denied("the token is mistyped, revoked or long expired"));
  }

  private static void checkAllowed(JoinRequest request, Token token) {
    if (token.getUsed() >= token.getUses()) {
      throw Refusals.denied(
          "the token is used up, after %s; 'ctl token create --uses N' makes one for more"
              .formatted(Words.count(token.getUsed(), "host")));
    } else if (!token.getName().isEmpty() && !token.getName().equals(request.getName())) {
      throw Refusals.denied(
          "the token is only for the name '%s'; add --name %<s".formatted(token.getName()));
    }
  }

  private static void checkNameIsFree(JoinRequest request, Token token, Registry registry) {
    String name = request.getName();
    if (registry.agent(name).isEmpty()) {
      if (registry.agents().size() >= Fleet.MOST_AGENTS) {
        throw Refusals.full(Fleet.MOST_AGENTS, "agent", "forget some");
      }
    } else if (!request.getReplace() || !token.getReplace()) {
      LOG.error("Refused to let a second host join as {}", name);
      throw Status.ALREADY_EXISTS
          .withDescription(
              ("the name '%s' belongs to another host. Choose another --name or, if this host"
                      + " takes its place, run the line from 'ctl token create --name %<s --replace'")
                  .formatted(name))
          .asRuntimeException();
    }
  }

  /** A host inherits the labels of the one that it replaces, and the plans that they select. */
  private static void checkMayReplace(Token token, Enrolment holder, Assignment assignment) {
    Map<String, String> held = new TreeMap<>(assignment.getLabelsMap());
    if (!assignment.getIdentity().equals(Registry.memberOf(holder).identity())) {
      // It has yet to register.
      held.putAll(holder.getGrant().getLabelsMap());
    }
    Map<String, String> fixed = new TreeMap<>(token.getLabelsMap());
    fixed.values().removeIf(Tokens.ANY::equals);
    held.keySet().removeIf(key -> token.getLabelsOrDefault(key, "").equals(Tokens.ANY));
    if (token.getName().isEmpty() && !held.equals(fixed)) {
      throw Refusals.denied(
          ("the host '%s' has other labels than the token gives; to take its place, run the line"
                  + " from 'ctl token create --name %<s --replace'")
              .formatted(holder.getName()));
    }
  }

  private static Map<String, String> labels(JoinRequest request, Token token) {
    Map<String, String> labels = new TreeMap<>(token.getLabelsMap());
    labels.values().removeIf(Tokens.ANY::equals);
    request
        .getLabelsMap()
        .forEach(
            (key, value) -> {
              Refusals.requireNo(Labels.mistakeIn(key, value));
              String allowed = token.getLabelsOrDefault(key, "");
              if (!allowed.equals(value) && !allowed.equals(Tokens.ANY)) {
                throw Refusals.denied(
                    "the token does not allow the label %s=%s; 'ctl token create --label' does"
                        .formatted(key, value));
              }
              labels.put(key, value);
            });
    return labels;
  }
}
