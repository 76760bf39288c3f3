package io.tailrace.controller.identity;

import com.google.protobuf.ByteString;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.identity.JoinToken;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.store.MemberStore;
import io.tailrace.proto.identity.Token;
import io.tailrace.topology.model.Labels;
import io.tailrace.topology.model.Names;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The join tokens, for one term. Any thread may read; only the leader's thread changes them. */
final class Tokens {
  /** As a label's value in a token, lets the host choose. */
  static final String ANY = "*";

  private static final int MOST = 10_000;
  private static final Duration LONGEST_LIFE = Duration.ofDays(365);

  /** An expired token is kept for a while, so that a late host is told why it is refused. */
  private static final Duration MEMORY = Duration.ofDays(7);

  private final MemberStore store;
  private final Map<String, Token> byId = new ConcurrentHashMap<>();

  Tokens(MemberStore store) throws IOException {
    this.store = store;
    store.load(store.layout().tokens(), Token.parser()).forEach(this::remember);
  }

  /** Those that have not expired, without their hashes. */
  List<Token> list() {
    return byId.values().stream()
        .filter(token -> token.getExpiresMillis() > System.currentTimeMillis())
        .sorted(Comparator.comparingLong(Token::getExpiresMillis))
        .map(Tokens::shown)
        .toList();
  }

  /** The stored token, if the secret is its own. */
  Optional<Token> find(JoinToken given) {
    return Optional.ofNullable(byId.get(given.id()))
        .filter(
            token ->
                MessageDigest.isEqual(token.getSecretHash().toByteArray(), given.secretHash()));
  }

  Token create(Token wanted, JoinToken text, String creator) throws IOException {
    check(wanted);
    long now = System.currentTimeMillis();
    for (Token old : List.copyOf(byId.values())) {
      if (now - old.getExpiresMillis() > MEMORY.toMillis()) {
        revoke(old.getId());
      }
    }
    if (byId.size() >= MOST) {
      throw Refusals.full(MOST, "token", "revoke some");
    }
    Token token =
        wanted.toBuilder()
            .setFormatVersion(Formats.VERSION)
            .setId(text.id())
            .setSecretHash(ByteString.copyFrom(text.secretHash()))
            .setUsed(0)
            .setExpiresMillis(now + wanted.getLifetimeMillis())
            .setCreatedBy(creator)
            .build();
    store.put(Map.of(path(token), token));
    remember(token);
    return shown(token);
  }

  Token revoke(String id) throws IOException {
    Token token = byId.remove(id);
    if (token == null) {
      throw Refusals.notFound("there is no token with that id; see 'ctl token list'");
    }
    store.delete(path(token));
    return shown(token);
  }

  void remember(Token token) {
    byId.put(token.getId(), token);
  }

  String path(Token token) {
    return store.layout().tokens() + "/" + token.getId();
  }

  static void requireName(String name) {
    Refusals.require(
        Names.isValid(name), Printable.quoted(name) + " is not a valid name: " + Names.RULE);
  }

  private static void check(Token wanted) {
    Refusals.require(wanted.getUses() > 0, "--uses must be 1 or more");
    Refusals.require(
        wanted.getLifetimeMillis() > 0 && wanted.getLifetimeMillis() <= LONGEST_LIFE.toMillis(),
        "--ttl must be over 0 and at most " + LONGEST_LIFE.toDays() + "d");
    Refusals.require(
        wanted.getLabelsCount() <= Labels.MOST, "a host has at most " + Labels.MOST + " labels");
    if (!wanted.getName().isEmpty()) {
      requireName(wanted.getName());
    }
    wanted
        .getLabelsMap()
        .forEach(
            (key, value) ->
                Refusals.requireNo(
                    value.equals(ANY) ? Labels.mistakeInKey(key) : Labels.mistakeIn(key, value)));
  }

  private static Token shown(Token token) {
    return token.toBuilder().clearSecretHash().build();
  }
}
