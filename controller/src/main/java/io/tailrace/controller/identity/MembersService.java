package io.tailrace.controller.identity;

import io.grpc.stub.StreamObserver;
import io.tailrace.cluster.identity.JoinToken;
import io.tailrace.cluster.identity.Member;
import io.tailrace.cluster.identity.Role;
import io.tailrace.controller.Refusals;
import io.tailrace.controller.api.Calls;
import io.tailrace.controller.leader.Leadership;
import io.tailrace.proto.identity.Admission;
import io.tailrace.proto.identity.CreateContextRequest;
import io.tailrace.proto.identity.CreatedToken;
import io.tailrace.proto.identity.Enrolment;
import io.tailrace.proto.identity.EnrolmentList;
import io.tailrace.proto.identity.Grant;
import io.tailrace.proto.identity.HelloReply;
import io.tailrace.proto.identity.HelloRequest;
import io.tailrace.proto.identity.JoinRequest;
import io.tailrace.proto.identity.ListContextsRequest;
import io.tailrace.proto.identity.ListTokensRequest;
import io.tailrace.proto.identity.MembersGrpc;
import io.tailrace.proto.identity.RenewRequest;
import io.tailrace.proto.identity.RevokeContextRequest;
import io.tailrace.proto.identity.RevokeTokenRequest;
import io.tailrace.proto.identity.Token;
import io.tailrace.proto.identity.TokenList;
import io.tailrace.topology.text.Printable;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Joining, renewal, tokens and contexts. {@link Roles} has checked the caller. */
public final class MembersService extends MembersGrpc.MembersImplBase {
  private static final Logger LOG = LoggerFactory.getLogger(MembersService.class);
  private static final int MOST_CONTEXTS = 10_000;

  private final Leadership leadership;
  private final Calls calls;
  private final Keyring keyring;
  private final String embeddedZooKeeper;
  private final Supplier<Directory> directory;
  private final Joining joining = new Joining();

  /** The embedded server's address is the one for agents, or empty. */
  public MembersService(
      Leadership leadership,
      Keyring keyring,
      String embeddedZooKeeper,
      Supplier<Directory> directory) {
    this.leadership = leadership;
    calls = new Calls(leadership);
    this.keyring = keyring;
    this.embeddedZooKeeper = embeddedZooKeeper;
    this.directory = directory;
  }

  @Override
  public void join(JoinRequest request, StreamObserver<Admission> reply) {
    try {
      joining.screen(request, Roles.ADDRESS.get(), leadership.term().registry());
    } catch (RuntimeException e) {
      reply.onError(Calls.explain(e));
      return;
    }
    calls.onLeaderThread(
        reply,
        term -> certify(Joining.enrol(request, term.registry(), term.store()), term.registry()));
  }

  @Override
  public void hello(HelloRequest request, StreamObserver<HelloReply> reply) {
    calls.read(
        reply,
        term -> {
          leadership.admit(Caller.current());
          return HelloReply.newBuilder()
              .addAllControllers(directory.get().addresses())
              .setClusterId(term.store().clusterId())
              .build();
        });
  }

  @Override
  public void renew(RenewRequest request, StreamObserver<Admission> reply) {
    Caller caller = Caller.current();
    calls.onLeaderThread(reply, term -> certify(term.registry().meet(caller), term.registry()));
  }

  @Override
  public void createToken(Token wanted, StreamObserver<CreatedToken> reply) {
    String creator = Caller.current().name();
    JoinToken text = JoinToken.create(keyring.authority().certificate());
    calls.onLeaderThread(
        reply,
        term ->
            CreatedToken.newBuilder()
                .setToken(term.registry().tokens().create(wanted, text, creator))
                .setText(text.text())
                .addAllControllers(directory.get().addresses())
                .build());
  }

  @Override
  public void listTokens(ListTokensRequest request, StreamObserver<TokenList> reply) {
    calls.read(
        reply,
        term -> TokenList.newBuilder().addAllTokens(term.registry().tokens().list()).build());
  }

  @Override
  public void revokeToken(RevokeTokenRequest request, StreamObserver<Token> reply) {
    calls.onLeaderThread(reply, term -> term.registry().tokens().revoke(request.getId()));
  }

  @Override
  public void createContext(CreateContextRequest request, StreamObserver<Admission> reply) {
    String creator = Caller.current().name();
    calls.onLeaderThread(
        reply,
        term -> {
          String name = request.getName();
          Refusals.require(
              Member.isName(name),
              Printable.quoted(name)
                  + " is not a context's name: that has letters, digits and _ . @ -");
          if (term.registry().contexts().size() >= MOST_CONTEXTS) {
            throw Refusals.full(MOST_CONTEXTS, "context", "revoke some");
          }
          Member member = Member.create(request.getAdmin() ? Role.ADMIN : Role.VIEWER, name);
          Enrolment.Builder enrolment =
              Registry.enrolmentOf(member, request.getPublicKey())
                  .setGrant(Grant.newBuilder().setEnrolledMillis(System.currentTimeMillis()));
          Admission admission = certify(enrolment.build(), term.registry());
          LOG.info("{} made a context for {}", creator, member);
          return admission;
        });
  }

  @Override
  public void listContexts(ListContextsRequest request, StreamObserver<EnrolmentList> reply) {
    // Behind the caller's own enrolment, which may still be on its way.
    calls.onLeaderThread(reply, term -> listOf(contexts(term.registry())));
  }

  @Override
  public void revokeContext(RevokeContextRequest request, StreamObserver<EnrolmentList> reply) {
    calls.onLeaderThread(
        reply,
        term -> {
          List<Enrolment> named =
              contexts(term.registry()).stream()
                  .filter(context -> context.getName().equals(request.getName()))
                  .toList();
          if (named.isEmpty()) {
            throw Refusals.notFound("no context has that name; see 'ctl context issued'");
          }
          for (Enrolment context : named) {
            term.registry().revoke(context, Map.of());
          }
          return listOf(named);
        });
  }

  private List<Enrolment> contexts(Registry registry) throws IOException {
    directory.get().registerAdmins(registry);
    return registry.contexts();
  }

  private Admission certify(Enrolment enrolment, Registry registry) throws IOException {
    Member member = Registry.memberOf(enrolment);
    X509Certificate issued =
        keyring
            .authority()
            .issue(
                member,
                Joining.keyIn(enrolment.getPublicKey()),
                Instant.now(),
                enrolment.getGrant());
    registry.put(
        enrolment.toBuilder()
            .setExpiresMillis(issued.getNotAfter().toInstant().toEpochMilli())
            .build(),
        Map.of());
    return keyring.admission(issued, member.role(), embeddedZooKeeper);
  }

  private static EnrolmentList listOf(List<Enrolment> enrolments) {
    return EnrolmentList.newBuilder().addAllEnrolments(enrolments).build();
  }
}
