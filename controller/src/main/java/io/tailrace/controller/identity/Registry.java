package io.tailrace.controller.identity;

import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import io.tailrace.cluster.Formats;
import io.tailrace.cluster.identity.Member;
import io.tailrace.cluster.identity.Role;
import io.tailrace.controller.store.MemberStore;
import io.tailrace.proto.identity.Enrolment;
import io.tailrace.proto.identity.Revocation;
import java.io.IOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The agents and contexts that belong to the cluster, for one term. Any thread may read; only the
 * leader's thread changes anything.
 */
public final class Registry {
  private static final Logger LOG = LoggerFactory.getLogger(Registry.class);

  private final MemberStore store;
  private final Revocations revocations;
  private final Tokens tokens;
  private final Map<String, Enrolment> byId = new ConcurrentHashMap<>();
  private final Map<String, Enrolment> agents = new ConcurrentHashMap<>();

  public Registry(MemberStore store, Revocations revocations) throws IOException {
    this.store = store;
    this.revocations = revocations;
    tokens = new Tokens(store);
    loadRevocations();
    for (Enrolment found : store.load(store.layout().members(), Enrolment.parser())) {
      boolean lapsed = !isAgent(found) && found.getExpiresMillis() < System.currentTimeMillis();
      if (lapsed || revocations.isRevoked(memberOf(found))) {
        store.delete(path(found));
      } else {
        index(found);
      }
    }
  }

  public static Member memberOf(Enrolment enrolment) {
    return new Member(Role.of(enrolment.getRole()), enrolment.getName(), enrolment.getId());
  }

  static Enrolment.Builder enrolmentOf(Member member, ByteString publicKey) {
    return Enrolment.newBuilder()
        .setFormatVersion(Formats.VERSION)
        .setRole(member.role().toString())
        .setName(member.name())
        .setId(member.enrolment())
        .setPublicKey(publicKey);
  }

  Tokens tokens() {
    return tokens;
  }

  public Optional<Enrolment> agent(String name) {
    return Optional.ofNullable(agents.get(name));
  }

  public Collection<Enrolment> agents() {
    return agents.values();
  }

  List<Enrolment> contexts() {
    return byId.values().stream()
        .filter(enrolment -> !isAgent(enrolment))
        .sorted(Comparator.comparing(Enrolment::getName))
        .toList();
  }

  /** Throws unless the caller still belongs, and tells whether {@link #meet} has news to store. */
  public boolean check(Caller caller) {
    Enrolment shown = caller.enrolment();
    Enrolment holder = isAgent(shown) ? agents.get(shown.getName()) : null;
    if (revocations.isRevoked(caller.member())
        || (holder != null
            && holder.getGrant().getEnrolledMillis() > shown.getGrant().getEnrolledMillis())) {
      throw Roles.revoked(caller.member());
    }
    Enrolment known = byId.get(shown.getId());
    return known == null || known.getExpiresMillis() < shown.getExpiresMillis();
  }

  /**
   * Takes a caller's certificate as proof of its enrolment, which a restored backup may lack.
   * Returns the enrolment.
   */
  public Enrolment meet(Caller caller) throws IOException {
    boolean isNews = check(caller);
    Enrolment shown = caller.enrolment();
    Enrolment known = byId.getOrDefault(shown.getId(), shown);
    if (isNews) {
      put(known.toBuilder().setExpiresMillis(shown.getExpiresMillis()).build(), Map.of());
    }
    return known;
  }

  /** As {@link #meet}, for a context that makes no call, and may have ended. */
  void note(Caller context) throws IOException {
    if (!revocations.isRevoked(context.member())
        && context.enrolment().getExpiresMillis() > System.currentTimeMillis()) {
      meet(context);
    }
  }

  /**
   * Stores an enrolment, and revokes the agent that had its name.
   *
   * @param also stored in the same transaction, by path
   */
  void put(Enrolment enrolment, Map<String, Message> also) throws IOException {
    Map<String, Message> writes = new HashMap<>(also);
    writes.put(path(enrolment), enrolment);
    Enrolment holder = isAgent(enrolment) ? agents.get(enrolment.getName()) : null;
    if (holder == null || holder.getId().equals(enrolment.getId())) {
      store.put(writes);
    } else {
      revoke(holder, writes);
    }
    index(enrolment);
  }

  /** Returns whether an agent had this name. */
  public boolean revokeAgent(String name) throws IOException {
    Enrolment holder = agents.get(name);
    if (holder != null) {
      revoke(holder, Map.of());
    }
    return holder != null;
  }

  void revoke(Enrolment enrolment, Map<String, Message> also) throws IOException {
    Revocation revocation =
        Revocation.newBuilder()
            .setFormatVersion(Formats.VERSION)
            .setEnrolmentId(enrolment.getId())
            .setRevokedMillis(System.currentTimeMillis())
            .build();
    Map<String, Message> writes = new HashMap<>(also);
    writes.put(path(revocation), revocation);
    store.put(writes);
    byId.remove(enrolment.getId());
    agents.remove(enrolment.getName(), enrolment);
    revocations.add(List.of(revocation));
    store.delete(path(enrolment));
    LOG.info("Revoked {} {}", enrolment.getRole(), memberOf(enrolment).identity());
  }

  /** ZooKeeper and this controller's folder each learn what only the other knew. */
  private void loadRevocations() throws IOException {
    List<Revocation> stored = store.load(store.layout().revoked(), Revocation.parser());
    revocations.add(stored);
    Map<String, Revocation> missing = new HashMap<>();
    revocations.all().stream()
        .filter(Revocations::matters)
        .forEach(revocation -> missing.put(path(revocation), revocation));
    for (Revocation revocation : stored) {
      if (missing.remove(path(revocation)) == null) {
        store.delete(path(revocation));
      }
    }
    store.put(missing);
  }

  private void index(Enrolment enrolment) {
    byId.put(enrolment.getId(), enrolment);
    if (isAgent(enrolment)) {
      agents.merge(
          enrolment.getName(),
          enrolment,
          (known, next) ->
              known.getGrant().getEnrolledMillis() > next.getGrant().getEnrolledMillis()
                  ? known
                  : next);
    }
  }

  private static boolean isAgent(Enrolment enrolment) {
    return Role.of(enrolment.getRole()) == Role.AGENT;
  }

  private String path(Enrolment enrolment) {
    return store.layout().members() + "/" + enrolment.getId();
  }

  private String path(Revocation revocation) {
    return store.layout().revoked() + "/" + revocation.getEnrolmentId();
  }
}
